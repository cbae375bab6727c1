import {
  connectToBin,
  describeSuite,
  forSuite,
  forTest,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  startMoto,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { failedCharge, TRACE_ID } from "./support.ts";

describeSuite("aws-xray on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  it("reads a trace through the built bin", { timeout: 60_000 }, async () => {
    const TraceSegmentDocuments = failedCharge().map((each) =>
      JSON.stringify({ ...each, trace_id: TRACE_ID }),
    );
    const reply = await fetch(`${moto().url}/TraceSegments`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        authorization: "AWS4-HMAC-SHA256 Credential=testing/20240101/us-east-1/xray/aws4_request",
      },
      body: JSON.stringify({ TraceSegmentDocuments }),
    });
    expect(reply.status).toBe(200);
    const env = { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: moto().url };
    const bin = forTest(await connectToBin("aws-xray", { env }));
    expect(await bin.text("get_xray_trace", { trace_id: TRACE_ID })).toContain("KeyError: 'sku'");
  });
});
