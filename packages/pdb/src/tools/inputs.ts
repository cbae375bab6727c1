import * as z from "zod";

export const sessionId = z
  .int()
  .min(1)
  .max(999_999_999_999_999)
  .optional()
  .describe("Default: the latest.");

export function waitSeconds(byDefault = 10): z.ZodDefault<z.ZodNumber> {
  return z.number().min(0).max(3600).default(byDefault);
}

export const cavemanMode = z.boolean().default(false).describe("Terser replies.");

export const breakpointTexts = z
  .array(z.string().min(1).max(4000))
  .max(100)
  .default([])
  .describe('Each "file.py:12", "12" or "function", with ", condition" if wanted.');

export const locationInput = {
  file_path: z.string().optional().describe("Default: the current file."),
  line_number: z.int().min(1).max(100_000_000).optional(),
  function: z
    .string()
    .optional()
    .describe("Or a name, Class.method, or module.name for a library's."),
};

export const processId = z.int().min(1).max(2_147_483_647);

export const breakOn = z
  .array(z.string().trim().min(1).max(200))
  .max(50)
  .default([])
  .describe('Exception names, even if caught, or "escapes_project" for a framework\'s 500.');

/** What to run. start_debug describes these, and trace_call refers to it. */
export const programInput = {
  file_path: z.string().optional(),
  module: z.string().optional(),
  use_pytest: z.boolean().default(false),
  args: z.string().default(""),
  cwd: z.string().optional(),
  env: z.array(z.string()).max(200).optional(),
  python: z.string().optional(),
};
