import { again, defineServer, defineTool, type ToolContext } from "@faultline-mcp/core";
import { connect, forTest } from "@faultline-mcp/testkit";
import * as z from "zod";
import {
  diffTraces,
  type Embeddings,
  groupErrors,
  readField,
  renderDiff,
  renderErrorGroups,
  renderField,
  renderSearch,
  type Step,
  searchTrace,
  type Trace,
} from "../../src/index.ts";
import { connectEmbeddings, embeddingsSettings } from "../../src/internal.ts";

export const names = { input: "inputs", output: "outputs", error: "error_message" };

export function step(id: string, parentId?: string, rest: Partial<Step> = {}): Step {
  const status = rest.error ? "error" : "ok";
  return { id, parentId, name: id, kind: "chain", status, details: {}, ...rest };
}

const offset = z.int().min(0).default(0);
const field = (path: string, from = 0) => ({ tool: "field", arguments: { path, offset: from } });
const resume = (from: number) => again({ offset: from });
type Context = ToolContext<{ embeddings?: Embeddings }>;

/** A client of the smallest server that offers these traces. Search and fields read the first. */
export async function serve(stepLists: Step[][], args: string[] = []) {
  const traces = stepLists.map((steps, index): Trace => ({ id: `t${index}`, steps }));
  const scope = (index = 0) => ({ trace: traces[index] as Trace, names });
  const common = { description: "Traces.", effect: "read" } as const;
  const tools = [
    defineTool({
      ...common,
      name: "field",
      input: { path: z.string(), offset },
      run: async (input) => readField(scope(), input.path, input.offset),
      render: (data) => renderField(data, { field }),
    }),
    defineTool({
      ...common,
      name: "search",
      pasted: ["query"],
      input: { query: z.string(), type: z.enum(["auto", "keyword", "similar"]).default("auto") },
      run: (input, context: Context) =>
        searchTrace(context, scope(), { ...input, maxResults: 5, ...context.service }),
      render: (data) => renderSearch(data, { field }),
    }),
    defineTool({
      ...common,
      name: "diff",
      input: { offset },
      run: async (input) => diffTraces(scope(0), scope(1), input.offset),
      render: (data) =>
        renderDiff(data, { field: (_, id, path) => field(`@${id}.${path}`), resume }),
    }),
    defineTool({
      ...common,
      name: "errors",
      input: { offset },
      run: async (input, { mask }) => groupErrors(traces, input.offset, { mask }),
      render: (data) => renderErrorGroups(data, { open: (e) => field(`@${e.step_id}`), resume }),
    }),
  ];
  const server = defineServer({
    name: "traces",
    instructions: "Traces.",
    settings: embeddingsSettings,
    tools,
    connect: (settings) => ({ embeddings: connectEmbeddings(settings) }),
  });
  return forTest(await connect(server, { args }));
}

export const JSON_OUTPUT = ["--output", "json"];
