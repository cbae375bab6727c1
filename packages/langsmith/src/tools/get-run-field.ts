import { defineTool } from "@faultline-mcp/core";
import type { TraceField } from "@faultline-mcp/traces";
import { fieldTool } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { backend, type RunAddress, sharedInput } from "../backend.ts";

export type LangSmithRunField = RunAddress & TraceField;

export const getRunField = defineTool({
  name: "get_run_field",
  description: "LangSmith: read one value of a run whole. Use it for what another result cut.",
  input: {
    reference_id: sharedInput.reference_id,
    field_path: z
      .string()
      .min(1)
      .describe('Such as inputs.messages.0, children.2.error_message or metadata["a.b"].'),
    offset: sharedInput.offset,
  },

  ...fieldTool(backend),
});
