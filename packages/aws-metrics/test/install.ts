import { forTest, type InstallChecks } from "@faultline-mcp/testkit";
import { openAccount } from "./support.ts";

export const checks: InstallChecks = {
  calls: [
    async () => ({
      tool: "explain_alarm",
      input: { alarm: "pay errors" },
      answer: /Errors[\s\S]*\b30\b/,
      env: { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: forTest(await openAccount()).aws.url },
    }),
  ],
  typedUse: ["createAwsMetrics", "().explainAlarm({ alarm: $ })"],
  awsClients: {
    cloudwatch: "monitoring",
    "api-gateway": "apigateway",
    apigatewayv2: "apigateway",
    "cloudwatch-logs": "logs",
    sts: "sts",
  },
};
