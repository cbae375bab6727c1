import { forTest, type InstallChecks } from "@faultline-mcp/testkit";
import { deployCheckout, openAccount } from "./fixture.ts";

/** A bare name loads the clients of Lambda, ECS and CloudFormation, and a state machine its own. */
function callAbout(resource: string, answer: string | RegExp): InstallChecks["calls"][number] {
  return async () => {
    const account = forTest(await openAccount());
    deployCheckout(account);
    account.aws.sfn.store.addMachine("orders");
    const env = { AWS_ENDPOINT_URL: account.aws.url, AWS_REGION: "us-east-1" };
    return { tool: "what_changed", input: { resource }, answer, env };
  };
}

export const checks: InstallChecks = {
  calls: [
    callAbout("checkout", "memory: 4096 -> 2048"),
    callAbout(
      "arn:aws:states:us-east-1:123456789012:stateMachine:orders",
      /roles[^\n]{1,20}orders/i,
    ),
  ],
  typedUse: ["createAwsChanges", "().whatChanged({ resource: $ })"],
  awsClients: {
    cloudformation: "cloudformation",
    cloudtrail: "cloudtrail",
    ecs: "ecs",
    lambda: "lambda",
    sfn: "states",
    "api-gateway": "apigateway",
    "cloudwatch-logs": "logs",
    iam: "iam",
    sts: "sts",
  },
};
