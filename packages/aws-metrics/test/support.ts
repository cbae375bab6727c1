import {
  alarmOn,
  CloudWatchApi,
  connectToAws,
  evidenceFrom,
  forTest,
  startLogsStandIn,
} from "@faultline-mcp/testkit";
import { awsMetricsServer } from "../src/index.ts";

const MINUTE = 60_000;

/** An account in which the function `pay` has been failing for 40 minutes, with an alarm on it. */
export async function openAccount() {
  const now = Math.floor(Date.now() / MINUTE) * MINUTE;
  const ago = (minutes: number) => now - minutes * MINUTE;
  const iso = (minutes: number) => new Date(ago(minutes)).toISOString().replace(".000", "");
  const step = (minutes: number, from?: number, to?: number) => (time: number) =>
    time < ago(minutes) ? from : to;
  const api = new CloudWatchApi();
  const aws = await startLogsStandIn(api);
  const store = api.store();
  const pay = { FunctionName: "pay" };
  store.addMetrics("AWS/Lambda", pay, {
    Invocations: () => 100,
    Errors: step(40, 0, 30),
    Throttles: () => 0,
    Duration: () => 120,
  });
  const arn = store.addAlarm("pay errors", alarmOn("AWS/Lambda", "Errors", pay, 5));
  store.fire("pay errors", ago(40));
  return { api, aws, store, arn, ago, iso, step, close: () => aws.close() };
}

export async function setUp() {
  const account = forTest(await openAccount());
  const { url } = account.aws;
  const client = await connectToAws(awsMetricsServer, url);
  const data = await connectToAws(awsMetricsServer, url, "--output", "json");
  const env = { AWS_REGION: "us-east-1" };
  const evidence = (tool: string, args: Record<string, unknown>) =>
    evidenceFrom(awsMetricsServer, { env }, tool, args);
  return { ...account, client, data, evidence };
}
