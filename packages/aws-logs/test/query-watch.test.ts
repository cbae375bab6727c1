/** @module-tag full */
import { connectToBin } from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import { createAwsLogs } from "../src/index.ts";
import { MORNING, series, setUp } from "./support.ts";

const EXECUTE = "execute_log_insights_query";
const RESULTS = "get_logs_insight_query_results";
const GB = 1024 ** 3;
const QUERY = { log_group_names: ["/app/web"], query_string: "fields @message", ...MORNING };
const PATIENTLY = { timeout: 20_000 };

/** The query never ends by itself. Once it has been polled, a failed poll ends its call. */
async function setUpEndless(estimates: "given" | "refused") {
  const { aws, store, client } = await setUp();
  store.add("/app/web", series("line", 10));
  const insights = Object.assign(aws.logs.insights, { estimates, statuses: ["Running"] });
  aws.deny("GetQueryResults", { times: 1, when: () => insights.billed[0]?.status === "Running" });
  const stopped = () =>
    vi.waitFor(() => expect(insights.billed[0].status).toBe("Cancelled"), PATIENTLY);
  /** A running query reports half of its total. */
  const reach = (gb: number) => {
    insights.billed[0].statistics.bytesScanned = 2 * gb * GB;
  };
  return { aws, client, insights, stopped, reach };
}

describe("a query that outlives its call", () => {
  it.each(["given", "refused"] as const)(
    "is stopped past the limit, with its estimate %s, and later calls say why",
    async (estimates) => {
      const { client, insights, stopped, reach } = await setUpEndless(estimates);
      const first = await client.text(EXECUTE, QUERY);
      expect(first.includes("stopped when this process ends")).toBe(estimates === "refused");
      reach(51);
      await stopped();
      for (const tool of [RESULTS, "cancel_logs_insight_query"]) {
        expect(await client.text(tool, { query_id: insights.billed[0].id })).toMatch(
          /cost guard stopped.*scanned 51 GB.*over the limit of 50 GB/,
        );
      }
    },
  );

  it("runs on under the limit, and is stopped at a later try if the first fails", async () => {
    const { aws, client, stopped, reach } = await setUpEndless("refused");
    await client.text(EXECUTE, QUERY);
    reach(49);
    const polls = aws.calls("GetQueryResults").length;
    await vi.waitUntil(() => aws.calls("GetQueryResults").length >= polls + 2, PATIENTLY);
    expect(aws.calls("StopQuery")).toEqual([]);
    aws.deny("StopQuery", { times: 1 });
    reach(51);
    await stopped();
  });

  it("is stopped when it has no estimate and cannot be polled", async () => {
    const { aws, client, stopped } = await setUpEndless("refused");
    await client.text(EXECUTE, QUERY);
    aws.deny("GetQueryResults");
    await stopped();
  });

  it.each([
    ["given", 0, "Running"],
    ["given", 1, "Cancelled"],
    ["refused", 0, "Cancelled"],
  ] as const)(
    "with its estimate %s and %i GB scanned is %s once the library is closed",
    async (estimates, gb, status) => {
      const { aws, insights, reach } = await setUpEndless(estimates);
      vi.stubEnv("AWS_ENDPOINT_URL", aws.url);
      const logs = createAwsLogs({ awsRegion: "us-east-1" });
      const { query_id } = await logs.executeLogInsightsQuery(QUERY);
      reach(gb);
      if (gb > 0) {
        expect(await logs.getLogsInsightQueryResults({ query_id })).toMatchObject({
          stops_at_exit: true,
        });
      }
      await logs.close();
      expect(insights.billed[0].status).toBe(status);
    },
  );

  it("is stopped when it has no estimate and the process ends", async () => {
    const { aws, stopped } = await setUpEndless("refused");
    const env = { AWS_ENDPOINT_URL: aws.url, AWS_REGION: "us-east-1" };
    const bin = await connectToBin("aws-logs", { env });
    expect(await bin.text(EXECUTE, QUERY)).toMatch(/^Status Running/);
    await bin.close();
    await stopped();
  });
});

it("stops a request for an estimate that the service runs as a query", async () => {
  const { aws, store, client } = await setUp();
  store.add("/app/web", series("line", 10));
  const { insights } = aws.logs;
  Object.assign(insights, { estimates: "ignored", byteScale: 2 * GB, statuses: ["Running"] });
  expect(await client.error(EXECUTE, QUERY)).toContain("the limit is 50 GB");
  expect(insights.billed.map(({ status }) => status)).toEqual(["Cancelled"]);
});
