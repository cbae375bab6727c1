import { PassThrough } from "node:stream";
import { connect, forTest, TestClient } from "@faultline-mcp/testkit";
import { InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer } from "@modelcontextprotocol/server";
import { expect, it } from "vitest";
import { createLibrary, defineServer, defineTool, paragraph } from "../src/index.ts";
import { runCommandLine } from "../src/internal.ts";

// Far over the budget, and with the shape of a secret in its base64.
const data = `///+AKIAIOSFODNN7EXAMPLE+///${"A".repeat(100_000)}`;
const image = { mime_type: "image/png", bytes: Buffer.from(data, "base64") };
const images = [{ type: "image", mimeType: "image/png", data }];

const camera = defineServer({
  name: "camera",
  instructions: "",
  settings: {},
  connect: () => ({}),
  tools: [
    defineTool({
      name: "snap",
      description: "Camera: a picture.",
      effect: "read",
      input: {},
      run: async () => ({ image }),
      render: () => paragraph("A picture."),
      images: (result) => [result.image],
    }),
  ],
});

it.each(["2025", "2026"] as const)("sends an image whole to a client of %s", async (era) => {
  const client = forTest(await connect(camera, { era }));
  expect(await client.call("snap")).toEqual({ text: "A picture.", images, isError: false });
});

it.each([McpServerV1, McpServer])("sends it from a mounted tool", async (Host) => {
  const host = new Host({ name: "mine", version: "1.0.0" });
  createLibrary(camera).mount(host);
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await host.connect(serverEnd);
  const client = forTest(await new TestClient("2025").open(clientEnd));
  expect((await client.call("snap")).images).toEqual(images);
});

it("keeps the bytes out of JSON text", async () => {
  const client = forTest(await connect(camera, { args: ["--output", "json"] }));
  const text = '{"image":{"mime_type":"image/png"},"clues":[]}';
  expect(await client.call("snap")).toEqual({ text, images, isError: false });
});

it("returns the bytes from the library", async () => {
  expect((await createLibrary(camera).snap()).image.bytes.equals(image.bytes)).toBe(true);
});

it("prints only the text on a terminal", async () => {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const product = { name: "camera", version: "1.0.0", description: "", servers: [camera] };
  await runCommandLine(product, { argv: ["call", "snap"], env: {}, stdin, stdout, stderr });
  expect(String(stdout.read())).toBe("A picture.\n");
  expect(String(stderr.read())).toContain("Images are not printed");
});
