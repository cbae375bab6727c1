import { formatTime } from "@faultline-mcp/core";
import * as z from "zod";

/** Seconds reach this in the year 5138, and milliseconds did in 1973. */
const SMALLEST_EPOCH_MS = 1e11;

/** A field that we can do without: absent when it is missing, null or of another shape. */
export function lenient<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

export const text = lenient(z.string());

export const count = lenient(z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)]));

/** JSON text. Some emulators send the value itself. */
export const payload = lenient(
  z.unknown().transform((value) => {
    if (value === null || value === undefined) return undefined;
    return typeof value === "string" ? value : JSON.stringify(value);
  }),
);

/** Epoch milliseconds, from epoch seconds or milliseconds or from ISO 8601. */
export const epochMs = lenient(z.union([z.number(), z.string()]).transform(toEpochMs));

/** The same, as ISO 8601. */
export const isoTime = epochMs.transform((ms) => (ms === undefined ? undefined : formatTime(ms)));

function toEpochMs(value: number | string): number | undefined {
  if (typeof value === "string" && !/^\d+(?:\.\d+)?$/.test(value)) return parseIso(value);
  const epoch = Number(value);
  return validTime(Math.round(epoch < SMALLEST_EPOCH_MS ? epoch * 1000 : epoch));
}

function parseIso(value: string): number | undefined {
  if (!/^\d{4}-\d\d-\d\d[T ]\d/.test(value)) return undefined;
  return validTime(Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/.test(value) ? value : `${value}Z`));
}

function validTime(ms: number): number | undefined {
  return Number.isNaN(new Date(ms).getTime()) ? undefined : ms;
}
