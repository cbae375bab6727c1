import { connectToBin, describeContract, describeReplies, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsEcsServer, createAwsEcs } from "../src/index.ts";
import { openFixture } from "./fixture.ts";
import { deploying } from "./scenarios.ts";
import { exited, setUp } from "./support.ts";

describeContract(awsEcsServer, {
  serviceName: "ECS",
  open: openFixture,
});

describeReplies(awsEcsServer, { open: () => openFixture(20) });

it("gives the same diagnosis from source, the built bin and the library", async () => {
  const { aws, store, addTask, client } = await setUp();
  store.addService("web", deploying());
  addTask(exited({ exitCode: 1 }), ["last words"]);
  const env = { AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: aws.url };
  const bin = forTest(await connectToBin("aws-ecs", { env }));
  const text = await bin.text("diagnose_ecs_service", { service: "web" });
  expect(text).toContain("last words");
  expect(text).toBe(await client.text("diagnose_ecs_service", { service: "web" }));
  expect(bin.stderr).toBe("");
  const library = forTest(createAwsEcs({ awsRegion: "us-east-1" }));
  expect(JSON.stringify(await library.diagnoseEcsService({ service: "web" }))).toContain(
    "last words",
  );
});
