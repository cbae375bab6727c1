import { offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";

/** Arguments that several tools share. */
export const sharedInput = {
  environment: z.string().optional().describe("A configured profile."),
  project_name: z.string().optional().describe("Name, id or link."),
  hours_back: z.number().min(0.01).default(24),
  reference_id: z.string().min(1).describe("From get_langsmith_run_details, or a run id."),
  offset: offsetInput,
  cursor: z.string().optional(),
};
