import { defineTool } from "@faultline-mcp/core";
import type { TraceField } from "@faultline-mcp/traces";
import { fieldTool, offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { addressInput, backend } from "../backend.ts";
import type { LangfuseAddress } from "../client/references.ts";

export interface LangfuseTraceField extends LangfuseAddress, TraceField {}

export const getTraceField = defineTool({
  name: "get_trace_field",
  description: "Langfuse: read one value of a trace whole. Use it for what another result cut.",
  input: {
    ...addressInput,
    field_path: z
      .string()
      .min(1)
      .describe("Such as input.messages.0, children.2.statusMessage or traceOutput."),
    offset: offsetInput,
  },

  ...fieldTool(backend),
});
