import {
  alarmOn,
  connectToBin,
  describeSuite,
  forSuite,
  forTest,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  startMoto,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";

describeSuite("aws-metrics on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  async function send(operation: string, input: object) {
    const headers = {
      "x-amz-target": `GraniteServiceVersion20100801.${operation}`,
      "content-type": "application/x-amz-json-1.0",
      authorization:
        "AWS4-HMAC-SHA256 Credential=testing/20240101/us-east-1/monitoring/aws4_request",
    };
    const reply = await fetch(moto().url, { method: "POST", headers, body: JSON.stringify(input) });
    expect(reply.status, operation).toBe(200);
  }

  it("reads sums and simple alarms through the built bin", { timeout: 90_000 }, async () => {
    const minute = Math.floor(Date.now() / 60_000);
    const MetricData = Array.from({ length: 60 }, (_, ago) => ({
      MetricName: "Refunds",
      Timestamp: (minute - ago) * 60 + 1,
      Value: ago < 20 ? 40 : 1,
    }));
    await send("PutMetricData", { Namespace: "Shop", MetricData });
    await send("PutMetricAlarm", { AlarmName: "refunds", ...alarmOn("Shop", "Refunds", {}, 5) });
    await send("SetAlarmState", { AlarmName: "refunds", StateValue: "ALARM", StateReason: "Set" });
    const env = { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: moto().url };
    const bin = forTest(await connectToBin("aws-metrics", { env }));
    const onset = new Date((minute - 19) * 60_000).toISOString().replace(".000", "");
    expect(await bin.text("list_alarms", {})).toContain("Refunds (Sum) > 5");
    expect(await bin.text("explain_alarm", { alarm: "refunds" })).toContain(
      `went from 1 to 40, starting at ${onset}`,
    );
    expect(
      await bin.text("get_cloudwatch_metric", {
        namespace: "Shop",
        metric: "Refunds",
        statistic: "Sum",
      }),
    ).toContain(`to 40 a minute at ${onset}`);
  });
});
