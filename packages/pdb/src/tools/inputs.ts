import * as z from "zod";

export const sessionId = z
  .int()
  .min(1)
  .max(999_999_999_999_999)
  .optional()
  .describe("Default: the latest. Required over HTTP.");

export function waitSeconds(byDefault = 10): z.ZodDefault<z.ZodNumber> {
  return z.number().min(0).max(3600).default(byDefault).describe("How long to wait for a stop.");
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
    .describe("In place of a line: name, Class.method, or module.name for a library's."),
};
