import { forTest, type InstallChecks } from "@faultline-mcp/testkit";
import { failedCharge, openAccount, TRACE_ID } from "./support.ts";

export const checks: InstallChecks = {
  calls: [
    async (folder) => {
      const { aws, xray } = forTest(await openAccount());
      xray.traces.set(TRACE_ID, failedCharge());
      const env = { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: aws.url, BRAIN_PATH: folder };
      return { tool: "get_xray_trace", input: { trace_id: TRACE_ID }, answer: "KeyError", env };
    },
  ],
  typedUse: ["createAwsXray", "().findFaultyService({ service: $ })"],
  awsClients: { xray: "xray", "cloudwatch-logs": "logs", sts: "sts" },
};
