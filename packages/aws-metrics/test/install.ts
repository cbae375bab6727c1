import { forTest, type InstallChecks } from "@faultline-mcp/testkit";
import { openAccount } from "./support.ts";

export const checks: InstallChecks = {
  calls: [
    async () => ({
      tool: "explain_alarm",
      input: { alarm: "pay errors" },
      answer: /from\W{1,3}0\W{1,3}to\W{1,3}30/,
      env: { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: forTest(await openAccount()).aws.url },
    }),
  ],
  typedUse: ["createAwsMetrics", "().explainAlarm({ alarm: $ })"],
  awsClients: {
    cloudwatch: "monitoring",
    "api-gateway": "apigateway",
    "cloudwatch-logs": "logs",
    sts: "sts",
  },
};
