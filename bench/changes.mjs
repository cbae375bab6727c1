import { text } from "node:stream/consumers";
import { binOf, callOnce, withClient } from "./support/bins.mjs";
import { awsEnv, withServer } from "./support/services.mjs";

const PAGE_SIZE = 50;
const NOW = Date.now();

/** Takes about two minutes, since the server keeps to CloudTrail's 100 events a second. */
export function measure() {
  let total = 0;
  const arrivals = [];
  const answer = async (request, response) => {
    const body = await text(request);
    if (!request.headers["x-amz-target"]) return response.writeHead(400).end(NO_STACK);
    arrivals.push(performance.now());
    response.end(JSON.stringify(pageOf(Number(JSON.parse(body).NextToken ?? 0), total)));
  };
  return withServer(answer, async (port) => {
    const scan = async (events) => {
      total = events;
      const words = ["what_changed", "--max_events", String(events)];
      const result = await callOnce("aws-changes", words, {
        ...awsEnv(port),
        FAULTLINE_TIMEOUT: "300",
      });
      if (!result.text.startsWith(`**${(events / 2).toLocaleString("en")} changes**`)) {
        throw new Error(result.text);
      }
      return result;
    };
    const small = await scan(1000);
    arrivals.length = 0;
    const large = await scan(10_000);
    const perSecond = ((arrivals.length - 1) * 1000) / (arrivals.at(-1) - arrivals[0]);
    total = 200;
    arrivals.length = 0;
    await askAboutFour(port);
    const [time, memory] = [large.ms / small.ms, large.megabytes / small.megabytes];
    return [
      {
        measure: "CPU time and memory for 10,000 events, against 1,000",
        target: "linear, so at most 10x",
        result: `${time.toFixed(1)}x and ${memory.toFixed(1)}x (${Math.round(large.megabytes)} MB)`,
        met: time <= 10 && memory <= 10,
      },
      {
        measure: "Length of that result",
        target: "under 2,500 characters",
        result: large.text.length,
        met: large.text.length < 2500,
      },
      {
        measure: "CloudTrail requests a second meanwhile",
        target: "at most 2",
        result: perSecond.toFixed(2),
        met: perSecond < 2.05,
      },
      {
        measure: "CloudTrail requests for four resources at once, among 200 writes",
        target: "4, as for one",
        result: arrivals.length,
        met: arrivals.length <= 4,
      },
    ];
  });
}

const NO_STACK =
  "<ErrorResponse><Error><Code>ValidationError</Code><Message>Stack does not exist</Message></Error></ErrorResponse>";

function askAboutFour(port) {
  const window = { start_time: new Date(NOW - 3_600_000).toISOString(), service: "dynamodb" };
  return withClient({ args: [binOf("aws-changes")], env: awsEnv(port) }, (call) =>
    Promise.all(
      [0, 1, 2, 3].map((table) =>
        call("what_changed", { ...window, resource: `table-${table}` }, /^\*\*1 change/),
      ),
    ),
  );
}

/** One event a second. Each table is changed twice by a session of its own. */
function pageOf(start, total) {
  const Events = Array.from({ length: PAGE_SIZE }, (_, offset) => {
    const index = start + offset;
    const record = {
      eventID: String(index),
      eventTime: new Date(NOW - index * 1000).toISOString(),
      eventSource: "dynamodb.amazonaws.com",
      eventName: "UpdateTable",
      userIdentity: { arn: `arn:aws:sts::123456789012:assumed-role/deploy/run-${index >> 1}` },
      requestParameters: { tableName: `table-${index >> 1}`, billingMode: "PROVISIONED" },
      recipientAccountId: "123456789012",
      userAgent: "x".repeat(1000),
    };
    return { CloudTrailEvent: JSON.stringify(record) };
  });
  return { Events, NextToken: start + PAGE_SIZE < total ? String(start + PAGE_SIZE) : undefined };
}
