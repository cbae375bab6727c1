// Speaks to `faultline_pdb/guest`, after sending it into the target as one statement.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { parseJson, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { ExamineRequest } from "../debugger.ts";
import { type Examined, examined, type Stop, stop } from "../model.ts";
import { pythonFolder } from "../python-folder.ts";
import type { ActiveBreakpoint, Dialect, RemoteBreakpoint } from "./dialect.ts";
import { PROMPT, QUIET, withoutStopLines } from "./protocol.ts";
import type { Wire } from "./wire.ts";

const PACKAGE = "_faultline";
const ENTRY = `${PACKAGE}.guest.requests`;

const placed = z.array(z.object({ id: z.int(), hits: z.int(), file: z.string() }));
const described = z.object({ stop, breakpoints: placed, python: z.string() });
const nothing = z.object({});
const reply = z.object({
  result: z.unknown().optional(),
  error: z
    .object({
      kind: z.enum(["invalid_input", "not_found", "timeout", "upstream"]),
      message: z.string(),
    })
    .optional(),
});

export class Guest implements Dialect {
  readonly lastLine = undefined;
  readonly #wire: Wire;

  private constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** Installs the guest at pdb's prompt. If pdb refuses it, this returns what pdb said. */
  static async send(wire: Wire): Promise<Guest | string> {
    const nonce = randomUUID();
    const packed = deflateSync(await loaderSource()).toString("base64");
    const source = `__import__('zlib').decompress(__import__('base64').b64decode('${packed}'))`;
    wire.send(`${QUIET}(__import__('builtins').exec(${source}, {}) or 'IN' + '${nonce}')`);
    const { before } = await wire.read(PROMPT);
    return before.includes(`IN${nonce}`) ? new Guest(wire) : before;
  }

  describe(continued: boolean): Promise<z.output<typeof described>> {
    return this.#request("describe", { continued }, described);
  }

  command(text: string, seconds: number): Promise<{ printed: string; stop: Stop }> {
    return this.#request("command", { text, seconds }, z.object({ printed: z.string(), stop }));
  }

  examine(request: ExamineRequest, seconds: number): Promise<Examined> {
    return this.#request("examine", { ...request, seconds }, examined);
  }

  async setBreakpoints(breakpoints: RemoteBreakpoint[]): Promise<ActiveBreakpoint[]> {
    const result = z.object({ breakpoints: placed });
    return (await this.#request("set_breakpoints", { breakpoints }, result)).breakpoints;
  }

  async detach(): Promise<void> {
    await this.#request("detach", {}, nothing);
  }

  async #request<Result>(
    method: string,
    parameters: object,
    schema: z.ZodType<Result>,
  ): Promise<Result> {
    const mark = `<${randomUUID()}>`;
    const encoded = Buffer.from(JSON.stringify({ method, mark, ...parameters })).toString("base64");
    this.#wire.send(`${QUIET}__import__('sys').modules['${ENTRY}'].serve('${encoded}')`);
    const { before, match } = await this.#wire.read(new RegExp(`${mark}(.*)\n`));
    this.#wire.output.add(withoutStopLines(before));
    const { result, error } = reply.parse(parseJson(match[1] ?? ""));
    this.#wire.output.add((await this.#wire.read(PROMPT)).before);
    if (error) throw toError(error);
    return schema.parse(result);
  }
}

/** A program that imports the guest's modules from their text. JSON strings are Python's too. */
async function loaderSource(): Promise<string> {
  const sources = new Map<string, string>();
  await collect("guest.requests", sources);
  const modules = Object.fromEntries(
    [...sources].map(([name, text]) => [`${PACKAGE}.${name}`, text]),
  );
  const all = JSON.stringify({ [PACKAGE]: "", ...modules });
  return `${await sourceOf("guest.loader")}\nload("${ENTRY}", ${all})\n`;
}

/** Adds a module, its folder, and all that it imports from our package. */
async function collect(name: string, sources: Map<string, string>): Promise<void> {
  if (sources.has(name)) return;
  const [folder = ""] = name.split(".");
  const text = await sourceOf(name);
  sources.set(folder, "").set(name, text);
  for (const [, dots, imported = ""] of text.matchAll(/^ *from (\.\.?)([\w.]+) import/gm)) {
    await collect(dots === "." ? `${folder}.${imported}` : imported, sources);
  }
}

function sourceOf(name: string): Promise<string> {
  return readFile(`${join(pythonFolder(), "faultline_pdb", ...name.split("."))}.py`, "utf8");
}
