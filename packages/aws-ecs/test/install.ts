import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [callInIncident("an ECS service", "diagnose_ecs_service", (service) => ({ service }))],
  typedUse: ["createAwsEcs", "().diagnoseEcsService({ service: $ })"],
  awsClients: { "cloudwatch-logs": "logs", ecs: "ecs", sts: "sts" },
};
