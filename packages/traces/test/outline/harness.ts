import { again, defineServer, defineTool } from "@faultline-mcp/core";
import { connect, forTest, type TestClient } from "@faultline-mcp/testkit";
import * as z from "zod";
import type { Step } from "../../src/model.ts";
import type { TraceLinks } from "../../src/outline/data.ts";
import { outlineClues } from "../../src/outline/evidence.ts";
import { outlineTrace } from "../../src/outline/outline.ts";
import { renderOutline } from "../../src/outline/render-outline.ts";
import { openStep, renderStep } from "../../src/outline/step.ts";

const links: TraceLinks = {
  fields: { input: "inputs", output: "outputs", error: "error" },
  step: (id) => ({ tool: "open", arguments: { id } }),
  page: (offset) => again({ offset }),
  field: (id, path) => ({ tool: "open", arguments: { id, path } }),
};

/** A client of the smallest server that a vendor could build on the outline. */
export async function serve(steps: Step[], args: string[] = []): Promise<TestClient> {
  const trace = { id: "t1", steps };
  const offset = z.int().min(0).default(0);
  const outline = defineTool({
    name: "outline",
    description: "Outline.",
    effect: "read",
    input: { offset },
    run: async (page, { mask }) => outlineTrace(trace, { ...page, mask }),
    render: (data) => renderOutline(data, links),
    clues: outlineClues,
  });
  const open = defineTool({
    name: "open",
    description: "Step.",
    effect: "read",
    input: { id: z.string(), offset },
    run: async ({ id, ...page }, { mask }) => openStep(trace, id, { ...page, mask }),
    render: (data) => renderStep(data, links),
  });
  const server = defineServer({
    name: "traces",
    instructions: "",
    settings: {},
    tools: [outline, open],
    connect: () => undefined,
  });
  return forTest(await connect(server, { args }));
}

export async function outlineText(steps: Step[]): Promise<string> {
  return (await serve(steps)).text("outline");
}

/** A step named after its id, which is failed if it has an error. */
export function step(
  id: string,
  parentId: string | undefined,
  [start, end]: number[],
  more: Partial<Step> = {},
): Step {
  const status = more.error ? "error" : "ok";
  return { id, parentId, name: id, kind: "chain", status, start, end, details: {}, ...more };
}
