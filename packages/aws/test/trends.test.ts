import { withDeadline } from "@faultline-mcp/core/internal";
import { CloudWatchApi, forTest, startLogsStandIn, useEnv } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { Aws } from "../src/index.ts";
import { cloudWatch, readTrends } from "../src/internal.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];
const NOW = Math.floor(Date.now() / MINUTE) * MINUTE;
const ago = (minutes) => NOW - minutes * MINUTE;
const iso = (minutes) => new Date(ago(minutes)).toISOString().replace(".000", "");
const wobble = (time) => 1 + 0.05 * Math.sin(time);
const ERRORS = { statistic: "Sum", symptom: "errors" };
const LATENCY = { statistic: "p99", symptom: "latency", unit: "ms" };

async function trendOf(at, how, minutes = 120, api = new CloudWatchApi()) {
  api.store().addMetrics("Shop", {}, { Figure: at });
  useEnv({ AWS_ENDPOINT_URL: forTest(await startLogsStandIn(api)).url });
  const aws = new Aws({ awsRegion: "us-east-1" }, { addSecret() {}, isShared: false });
  const client = await aws.client(cloudWatch, {});
  const watched = [{ namespace: "Shop", name: "Figure", dimensions: {}, ...how }];
  const { metrics } = await withDeadline({ timeoutMs: 30_000 }, (call) =>
    readTrends(client, call, watched, { start: ago(minutes), end: NOW }),
  );
  return metrics[0];
}

const between = (from, to) => (time) => time >= ago(from) && time < ago(to);

it.each([
  [
    "errors that were never published before",
    (t) => (t >= ago(30) ? 9 : undefined),
    ERRORS,
    { from: 0, to: 9, onset: iso(30) },
  ],
  [
    "a burst of one minute",
    (t) => (t === ago(50) ? 400 : 0),
    ERRORS,
    { onset: iso(50), ended: iso(49) },
  ],
  [
    "an error every other minute",
    (t) => (t >= ago(60) && (NOW - t) % (2 * MINUTE) === 0 ? 1 : 0),
    ERRORS,
    { onset: iso(60) },
  ],
  [
    "a job that now fails each of its rare runs",
    (t) => Number(t === ago(150) || (t >= ago(42) && (NOW - t) % (6 * MINUTE) === 0)),
    ERRORS,
    { onset: iso(42) },
  ],
  [
    "a step after a stray error",
    (t) => (t >= ago(30) ? 40 : Number(t === ago(33))),
    ERRORS,
    { onset: iso(30) },
  ],
  [
    "a slow spell that ended",
    (t) => wobble(t) * (between(80, 40)(t) ? 900 : 100),
    LATENCY,
    { onset: iso(80), ended: iso(40) },
  ],
  [
    "a step before the range",
    (t) => wobble(t) * (t >= ago(150) ? 900 : 100),
    LATENCY,
    { onset: iso(150) },
  ],
  [
    "a step before the baseline",
    (t) => wobble(t) * (t >= ago(600) ? 900 : 100),
    LATENCY,
    { began_earlier: true },
  ],
  [
    "traffic that stopped",
    (t) => (t < ago(25) ? 200 : undefined),
    { statistic: "Sum", symptom: "traffic" },
    { to: 0, onset: iso(25) },
  ],
])("finds %s", async (_, at, how, moved) => {
  expect((await trendOf(at, how)).moved).toMatchObject(moved);
});

it("does not say that a silence ended when a quiet hour came", async () => {
  const usual = (t) => ((NOW - t) % DAY < 50 * MINUTE ? 1 : 6);
  const { moved } = await trendOf((t) => (t < ago(110) ? usual(t) : undefined), {
    statistic: "Sum",
    symptom: "traffic",
  });
  expect(moved).toMatchObject({ onset: iso(110), ended: undefined });
});

it("dates a ramp from its foot", async () => {
  const { moved } = await trendOf((t) => Math.max(0, (t - ago(41)) / 1000), LATENCY);
  expect([iso(40), iso(39), iso(38)]).toContain(moved.onset);
});

it.each([
  ["a daily peak", (t) => wobble(t) * ((NOW - t) % DAY < 40 * MINUTE ? 900 : 100), LATENCY],
  ["a daily job that ran late", (t) => (t === ago(30) || t === ago(1440 + 38) ? 50 : 0), ERRORS],
  [
    "rare errors that come at this time every day",
    (t) => Number((NOW - t) % DAY <= 42 * MINUTE && (NOW - t) % (6 * MINUTE) === 0),
    ERRORS,
  ],
  ["one stray error", (t) => Number(t === ago(39)), ERRORS],
  ["one slow minute", (t) => wobble(t) * (t === ago(39) ? 900 : 100), LATENCY],
  ["yesterday's trouble", (t) => (between(1700, 1500)(t) ? 50 : 1), ERRORS],
  [
    "minutes that are still being counted",
    (t) => (t < ago(2) ? 200 : 20),
    { statistic: "Sum", symptom: "traffic" },
  ],
])("does not report %s", async (_, at, how) => {
  expect((await trendOf(at, how)).moved).toBeUndefined();
});

it("gives counts by the minute whatever the period, and joins pages", async () => {
  const api = Object.assign(new CloudWatchApi(), { pointsPerPage: 100 });
  const { moved } = await trendOf((t) => (t >= ago(3000) ? 6 : 0), ERRORS, 20 * 1440, api);
  expect(moved.to).toBeGreaterThan(4.5);
  expect(moved.to).toBeLessThanOrEqual(6);
  expect(moved.ended).toBeUndefined();
});

it("has no figures for a metric without data", async () => {
  const trend = await trendOf(() => undefined, ERRORS);
  expect([trend.total, trend.moved, trend.series]).toEqual([undefined, undefined, []]);
});

it("does not take a day before without any data for zero", async () => {
  expect((await trendOf((t) => (t >= ago(600) ? 9 : undefined), ERRORS)).moved).toBeUndefined();
});

it("prefers the trouble that goes on to a larger one that ended", async () => {
  const { moved } = await trendOf(
    (t) => (between(70, 50)(t) ? 900 : t >= ago(15) ? 20 : 0),
    ERRORS,
  );
  expect(moved).toMatchObject({ from: 0, to: 20, onset: iso(15) });
});
