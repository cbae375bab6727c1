import { alarmOn } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { setUp } from "./support.ts";

const PAY = { kind: "lambda_function", name: "pay", region: "us-east-1", account: "123456789012" };

describe("explain_alarm", () => {
  it("gives a signal with the onset, and leads to the resource", async () => {
    const { evidence, arn, iso } = await setUp();
    expect(await evidence("explain_alarm", { alarm: arn })).toMatchObject({
      findings: [
        {
          role: "signal",
          signal: { symptom: "errors", from: 0, to: 30, onset: iso(40) },
          leads: [{ clue: PAY }],
        },
      ],
    });
  });

  it("explains the firing that a mail tells of, not a later one", async () => {
    const { data, store, ago, iso } = await setUp();
    const Hits = (time) => ((time >= ago(300) && time < ago(280)) || time >= ago(20) ? 9 : 0);
    store.addMetrics("Shop", {}, { Hits });
    const arn = store.addAlarm("hits", alarmOn("Shop", "Hits", {}));
    store.fire("hits", ago(300), 180_456);
    store.setState("hits", { state: "OK", time: ago(279) });
    store.fire("hits", ago(20));
    const alarm = `https://console.aws.amazon.com/cloudwatch/deeplink.js?region=us-east-1#alarmsV2:alarm/hits\n- Timestamp: ${new Date(ago(297)).toUTCString()}\n- Alarm Arn: ${arn}`;
    expect((await data.json("explain_alarm", { alarm })).firing).toMatchObject({
      onset: iso(300),
      ended: iso(279),
    });
  });

  it("dates a slow climb from its foot", async () => {
    const { data, store, ago, iso } = await setUp();
    const name = "ApproximateAgeOfOldestMessage";
    store.addMetrics(
      "AWS/SQS",
      { QueueName: "jobs" },
      { [name]: (time) => Math.max(0, (time - ago(51)) / 1000) },
    );
    store.addAlarm("age", alarmOn("AWS/SQS", name, { QueueName: "jobs" }, 1800));
    store.fire("age", ago(20));
    const { series, symptom, resources } = await data.json("explain_alarm", { alarm: "age" });
    expect([series.crossed, symptom, resources[0].clue.kind]).toEqual([
      iso(20),
      "backlog",
      "queue",
    ]);
    expect([iso(50), iso(49), iso(48)]).toContain(series.onset);
  });

  it("says when it fired on missing data", async () => {
    const { client, store, ago, iso, step } = await setUp();
    store.addMetrics("Shop", {}, { Beat: step(30, 1, undefined) });
    const rule = { ComparisonOperator: "LessThanThreshold", TreatMissingData: "breaching" };
    store.addAlarm("beat", { ...alarmOn("Shop", "Beat", {}, 1), ...rule });
    store.setState("beat", { state: "ALARM", time: ago(24) });
    expect(await client.text("explain_alarm", { alarm: "beat" })).toContain(
      `**missing data**, not on a value: \`Beat (Sum)\` has none from ${iso(30)}`,
    );
  });

  it("says when it flaps", async () => {
    const { client, store, ago } = await setUp();
    store.addAlarm("jumpy", alarmOn("Shop", "Hits", {}));
    for (const minutes of [200, 150, 100, 50]) {
      store.fire("jumpy", ago(minutes));
      store.setState("jumpy", { state: "OK", time: ago(minutes - 10) });
    }
    expect(await client.text("explain_alarm", { alarm: "jumpy" })).toContain(
      "**flaps**: it fired 4 times",
    );
  });

  const metric = (Id, MetricName, ReturnData) => ({
    Id,
    ReturnData,
    MetricStat: {
      Metric: {
        Namespace: "AWS/Lambda",
        MetricName,
        Dimensions: [{ Name: "FunctionName", Value: "pay" }],
      },
      Period: 60,
      Stat: "Sum",
    },
  });

  it.each([
    [
      "math",
      "100*e/i",
      ({ e, i }) => (100 * e) / i,
      { Threshold: 5, ComparisonOperator: "GreaterThanThreshold" },
      "100*Errors/Invocations > 5",
    ],
    [
      "an anomaly band",
      "ANOMALY_DETECTION_BAND(e)",
      () => [4, 0],
      { ThresholdMetricId: "x", ComparisonOperator: "GreaterThanUpperThreshold" },
      "Errors (Sum) above its expected band",
    ],
  ])("reads an alarm on %s", async (_, Expression, compute, fields, condition) => {
    const { data, store, ago, iso } = await setUp();
    store.expressions.set(Expression, compute);
    const Metrics = [
      { Id: "x", Expression, ReturnData: true },
      metric("e", "Errors", "ThresholdMetricId" in fields),
      metric("i", "Invocations", false),
    ];
    store.addAlarm("rate", { Metrics, ...fields });
    store.fire("rate", ago(35));
    expect(await data.json("explain_alarm", { alarm: "rate" })).toMatchObject({
      condition,
      series: { onset: iso(40), breaching: 30 },
      resources: [{ clue: PAY }],
    });
  });

  it("names a composite's guilty children alone", async () => {
    const { evidence, store, ago, arn } = await setUp();
    for (const name of ["calm", "deploying"]) store.addAlarm(name, alarmOn("Shop", "Hits", {}));
    store.addAlarm("shop", {
      AlarmRule: `(ALARM("${arn}") OR ALARM(calm)) AND NOT ALARM(deploying)`,
    });
    store.setState("shop", { state: "ALARM", time: ago(37) });
    const { findings } = await evidence("explain_alarm", { alarm: "shop" });
    expect(findings[0].leads).toMatchObject([{ clue: { kind: "alarm", name: "pay errors" } }]);
  });

  it("leads from a log alarm to its log groups", async () => {
    const { evidence, store, ago } = await setUp();
    const query = { QueryString: "filter @message like /panic/", LogGroupIdentifiers: ["ledger"] };
    store.addAlarm("panics", { ScheduledQueryConfiguration: query });
    store.fire("panics", ago(9));
    const { findings } = await evidence("explain_alarm", { alarm: "panics" });
    expect(findings).toMatchObject([
      { role: "report", leads: [{ clue: { kind: "log_group", name: "ledger" } }] },
    ]);
  });

  it("answers without its history and series, and names the actions to allow", async () => {
    const { client, aws, iso } = await setUp();
    aws.deny("GetMetricData");
    aws.deny("DescribeAlarmHistory");
    const text = await client.text("explain_alarm", { alarm: "pay errors" });
    expect(text).toContain(`It was breaching from ${iso(40)}`);
    expect(text.match(/Allow the IAM action \S+/g)).toHaveLength(2);
  });

  it("does not call an alarm quiet without its history", async () => {
    const { client, aws, store, ago } = await setUp();
    store.setState("pay errors", { state: "OK", time: ago(2) });
    aws.deny("DescribeAlarmHistory");
    expect(await client.text("explain_alarm", { alarm: "pay errors" })).toContain("is not known");
  });

  it("tells a wrong name, another account and other text apart", async () => {
    const { client, arn } = await setUp();
    const error = (alarm) => client.error("explain_alarm", { alarm });
    expect(await error("pay-errors")).toMatch(/not found.*Did you mean pay errors/);
    expect(await error(arn.replace("123456789012", "999999999999"))).toContain(
      "This is in AWS account 999999999999",
    );
    expect(await error('{"a":1}')).toContain("No CloudWatch alarm is named in this text");
  });
});

describe("list_alarms", () => {
  async function withAlarms() {
    const account = await setUp();
    const { store, ago } = account;
    const spans = {
      slow: [36],
      old: [900],
      over: [200, 190],
      through: [2000, 10],
      "TargetTracking-low": [5],
    };
    for (const [name, [from, to]] of Object.entries(spans)) {
      store.addAlarm(name, alarmOn("Shop", "Hits", {}));
      store.fire(name, ago(from));
      if (to) store.setState(name, { state: "OK", time: ago(to) });
    }
    const list = async (args) =>
      (await account.data.json("list_alarms", args)).alarms.map(
        ({ group, name }) => `${group} ${name}`,
      );
    return { ...account, list };
  }

  it("groups what is firing by when it began", async () => {
    const { list, client } = await withAlarms();
    expect(await list({})).toEqual(["1 pay errors", "1 slow", "2 old"]);
    expect(await client.text("list_alarms", {})).toContain("Left out: 1 auto scaling alarm");
  });

  it("lists what fired in a window, also with no change of state in it", async () => {
    const { list } = await withAlarms();
    expect(await list({ start_time: "4h", end_time: "2h" })).toEqual([
      "1 over",
      "2 old",
      "3 through",
    ]);
  });

  it("reads every page", async () => {
    const { data, store, ago } = await setUp();
    for (let at = 0; at < 230; at++)
      store.addAlarm(`a${at}`, { StateValue: "ALARM", StateTransitionedTimestamp: ago(at) / 1000 });
    expect(await data.json("list_alarms", {})).toMatchObject({ total: 231, next_offset: 15 });
  });
});
