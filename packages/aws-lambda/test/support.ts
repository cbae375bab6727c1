import {
  connectToAws,
  evidenceFrom,
  forTest,
  hourBefore,
  openQueueAccount,
} from "@faultline-mcp/testkit";
import { awsLambdaServer } from "../src/index.ts";

export const MINUTE = 60_000;

export const iso = (time: number) => new Date(time).toISOString().replace(".000Z", "Z");

const USUAL_HOUR = hourBefore(Date.now());
export const { onset: ONSET, hour: HOUR, step } = USUAL_HOUR;

export async function setUp(trigger?: Record<string, unknown>) {
  const account = forTest(await openQueueAccount(USUAL_HOUR, trigger));
  const client = await connectToAws(awsLambdaServer, account.aws.url);
  const launch = { env: { AWS_REGION: "us-east-1" } };
  return {
    ...account,
    client,
    lambdaText: (function_name = "pay") =>
      client.text("diagnose_lambda", { function_name, ...HOUR }),
    queueText: (queue = "orders") => client.text("diagnose_queue", { queue, ...HOUR }),
    lambdaEvidence: () =>
      evidenceFrom(awsLambdaServer, launch, "diagnose_lambda", { function_name: "pay", ...HOUR }),
    queueEvidence: (queue = "orders") =>
      evidenceFrom(awsLambdaServer, launch, "diagnose_queue", { queue, ...HOUR }),
  };
}
