import { forTest, type InstallChecks } from "@faultline-mcp/testkit";
import { openFixture } from "./fixture.ts";

export const checks: InstallChecks = {
  calls: [
    async () => {
      const { env, examples } = forTest(await openFixture());
      const input = examples.diagnose_queue;
      return { tool: "diagnose_queue", input, answer: "holds 90 messages", env };
    },
  ],
  typedUse: ["createAwsLambda", "().diagnoseQueue({ queue: $ })"],
  awsClients: {
    cloudwatch: "monitoring",
    "cloudwatch-logs": "logs",
    lambda: "lambda",
    sqs: "sqs",
    sts: "sts",
  },
};
