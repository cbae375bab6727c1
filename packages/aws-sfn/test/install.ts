import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident(
      "an execution's ARN",
      "diagnose_step_function",
      (target) => ({ target }),
      "AgentError",
    ),
  ],
  typedUse: ["createAwsSfn", "().diagnoseStepFunction({ target: $ })"],
  awsClients: {
    "cloudwatch-logs": "logs",
    ecs: "ecs",
    lambda: "lambda",
    sfn: "states",
    sts: "sts",
  },
};
