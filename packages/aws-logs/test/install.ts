import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident(
      "a function and a request id, in a sentence",
      "get_lambda_invocation",
      (clue) => ({ function_name: "refund-agent", request_id: clue.split(" ").at(-1) }),
      "AgentError",
    ),
  ],
  typedUse: ["createAwsLogs", "().getLambdaInvocation({ request_id: $ })"],
  awsClients: { "cloudwatch-logs": "logs", lambda: "lambda", sts: "sts" },
};
