import {
  connectToAws,
  describeSuite,
  forSuite,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  startMoto,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsChangesServer } from "../src/index.ts";

describeSuite("aws-changes on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  async function send(service: string, method: string, path: string, body: BodyInit) {
    const authorization = `AWS4-HMAC-SHA256 Credential=testing/20240101/us-east-1/${service}/aws4_request`;
    const reply = await fetch(moto().url + path, { method, headers: { authorization }, body });
    expect(reply.ok, await reply.text()).toBe(true);
  }

  const lambda = (method: string, path: string, input: object) =>
    send("lambda", method, `/2015-03-31/functions${path}`, JSON.stringify(input));

  it("compares a function's versions and shows its alias, without CloudTrail", {
    timeout: 120_000,
  }, async () => {
    const role = { Action: "CreateRole", RoleName: "pay", AssumeRolePolicyDocument: "{}" };
    await send("iam", "POST", "/", new URLSearchParams(role));
    await lambda("POST", "", {
      FunctionName: "pay",
      Role: "arn:aws:iam::123456789012:role/pay",
      Runtime: "python3.13",
      Handler: "app.handler",
      MemorySize: 512,
      Code: { ZipFile: btoa("first") },
      Publish: true,
    });
    const Environment = { Variables: { MODE: "kept-private" } };
    await lambda("PUT", "/pay/configuration", { MemorySize: 256, Environment });
    await lambda("PUT", "/pay/code", { ZipFile: btoa("second"), Publish: true });
    const RoutingConfig = { AdditionalVersionWeights: { 2: 0.1 } };
    await lambda("POST", "/pay/aliases", { Name: "live", FunctionVersion: "1", RoutingConfig });

    const client = await connectToAws(awsChangesServer, moto().url);
    const text = await client.text("what_changed", { resource: "pay", service: "lambda" });
    expect(text).toContain("version 2 (against version 1)");
    expect(text).toContain("memory: 512 -> 256");
    expect(text).toContain("environment.MODE: added (value masked)");
    expect(text).not.toContain("kept-private");
    expect(text).toContain("`live -> 1 (10% to 2)`");
    expect(text).toContain("Could not read CloudTrail");
  });
});
