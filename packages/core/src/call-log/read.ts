import { type FileHandle, open } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import * as z from "zod";
import { FaultlineError, messageOf } from "../errors.ts";
import { isRecord, parseJson } from "../text/json.ts";

const CHUNK_BYTES = 256 * 1024;
/** Far more than any call writes. */
const LONGEST_LINE = 64 * 1024 * 1024;

/** A field that another release left out, or wrote in another form, is read as absent. */
function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

const Entry = z.looseObject({
  timestamp: z.string(),
  event: z.string(),
  call_id: lenient(z.string()),
  parent_call_id: lenient(z.string()),
  tool: lenient(z.string()),
  duration_ms: lenient(z.number()),
  output_chars: lenient(z.number()),
  result_summary: lenient(
    z.looseObject({ type: lenient(z.string()), count: lenient(z.number().nullable()) }),
  ),
  error: z.unknown().optional(),
});

export type Entry = z.output<typeof Entry>;

export interface Line {
  number: number;
  /** A torn line has none. */
  entry: Entry | undefined;
}

export interface ReadOptions {
  /** Makes a line's value safe to print. */
  clean(value: unknown): unknown;
  /** Called at the end of the file. It says whether to look for more. */
  waitForMore(): Promise<boolean>;
}

export async function* readLines(path: string, options: ReadOptions): AsyncGenerator<Line> {
  let number = 0;
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    for await (const text of textLines(file, options)) {
      number += 1;
      if (text.trim() === "") continue;
      yield { number, entry: Entry.safeParse(options.clean(parseJson(text))).data };
    }
  } catch (error) {
    throw new FaultlineError("invalid_input", `Cannot read ${path}: ${messageOf(error)}`);
  } finally {
    await file?.close();
  }
}

async function* textLines(file: FileHandle, { waitForMore }: ReadOptions): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  const buffer = Buffer.alloc(CHUNK_BYTES);
  let unfinished = "";
  for (;;) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, null);
    if (bytesRead === 0 && !(await waitForMore())) break;
    const lines = decoder.write(buffer.subarray(0, bytesRead)).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > LONGEST_LINE) throw new Error("a line is over the limit of 64 MB.");
    yield* lines;
  }
  yield unfinished;
}

export function describeError(error: unknown): string {
  return isRecord(error) && error.kind
    ? `(${asText(error.kind)}) ${asText(error.message)}`
    : asText(error);
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
