import { awsLogsServer } from "@faultline-mcp/aws-logs";
import { awsXrayServer } from "@faultline-mcp/aws-xray";
import {
  connectToAws,
  forTest,
  startLogsStandIn,
  XrayApi,
  type XrayNode,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

const MINUTE = 60_000;

it("goes from a service's name, by its faulty dependency, to the exception in a trace", async () => {
  const now = Date.now();
  const load: XrayNode["load"] = (time) => ({
    requests: 100,
    meanMs: 50,
    faults: time > now - 10 * MINUTE ? 20 : 0,
  });
  const xray = new XrayApi();
  xray.addService({ name: "storefront", load, calls: [{ name: "pricing", load }] });
  const start_time = Math.floor((now - 2 * MINUTE) / 1000);
  const id = `1-${start_time.toString(16)}-0123456789abcdef01234567`;
  const cause = { exceptions: [{ type: "KeyError", message: "'currency'" }] };
  xray.traces.set(id, [
    {
      id: "a".repeat(16),
      name: "pricing",
      start_time,
      end_time: start_time + 1,
      fault: true,
      cause,
    },
  ]);
  const aws = forTest(await startLogsStandIn(xray));
  const client = await connectToAws([faultlineServer, awsLogsServer, awsXrayServer], aws.url);
  for (const clue of ["storefront", `X-Amzn-Trace-Id: Root=${id};Sampled=1`]) {
    const text = await client.text("investigate", { clue });
    expect(text).toMatch(/KeyError: 'currency'[\s\S]*pricing|pricing[\s\S]*KeyError: 'currency'/);
  }
});
