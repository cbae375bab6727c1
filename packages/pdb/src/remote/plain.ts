// For a pdb that does not take the guest: only its own commands, and the text that they print.

import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { ExamineRequest } from "../debugger.ts";
import type { Examined, Frame, Stop, Variable } from "../model.ts";
import type { ActiveBreakpoint, Dialect, RemoteBreakpoint } from "./dialect.ts";
import { LAST_PROMPT, PROMPT, withoutStopLines } from "./protocol.ts";
import type { Wire } from "./wire.ts";

const PAGE_CHARS = 4000;
const VALUE_CHARS = 160;
const MAX_FRAMES = 12;
const FRAME = /^([> ]) (.+?)\((\d+)\)([^\s(]+)\(\)(?:->(.*))?\n(?:-> (.*)\n)?/gm;
const SOURCE_LINE = /^ *(\d+) [ B]?(?:->|>>)? *\t(.*)$/gm;
/** Whether a value is built-in data throughout. Any other repr could evaluate something. */
const IS_DATA =
  "lambda f, v, depth: type(v) in (type(None), bool, int, float, bytes, type(u''), type(2**64)) or depth > 0 and type(v) in (list, tuple, set, frozenset, dict) and all(f(f, x, depth - 1) for x in (v.items() if type(v) is dict else v))";
const SHOWN = `(lambda f, v: repr(v)[:2000] if f(f, v, 8) else object.__repr__(v))(${IS_DATA}, i[1])`;
/** In hex, which every version of Python prints alike. */
const LOCALS = `p __import__('binascii').hexlify(__import__('json').dumps(list(map(lambda i: [i[0], type(i[1]).__name__, ${SHOWN}], list(locals().items())))).encode())`;
const CONTINUE_MODULE =
  "p [f[0].f_locals['self'].do_continue.__module__ for f in __import__('inspect').stack(0) if f[3] == 'cmdloop'][0]";
const localRows = z.array(z.tuple([z.string(), z.string(), z.string()]));

interface Entry extends ActiveBreakpoint {
  /** pdb's own. */
  number: string;
  line: number;
  setAs: string;
}

export class PlainPdb implements Dialect {
  readonly #wire: Wire;
  #entries: Entry[] = [];
  #reason: Stop["reason"] = "breakpoint";

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  get lastLine(): string {
    return [...this.#entries.map(({ number }) => `clear ${number}`), "continue"].join(";;");
  }

  async describe(continued: boolean): Promise<{ stop: Stop; breakpoints: ActiveBreakpoint[] }> {
    this.#reason = continued ? "breakpoint" : "step";
    this.#wire.output.add(withoutStopLines(await this.#wire.readToTruePrompt()));
    await this.#countHits();
    return { stop: await this.#stop(), breakpoints: this.#entries };
  }

  async command(text: string): Promise<{ printed: string; stop: Stop }> {
    if (text.includes("\n")) throw refusal("takes one line at a time");
    return { printed: await this.#ask(text), stop: await this.#stop() };
  }

  async examine({ expression, offset, attributes }: ExamineRequest): Promise<Examined> {
    if (/\n|;;/.test(expression)) throw refusal("takes one line at a time");
    const text = await this.#must(`p (${expression})`);
    const type = (await this.#must(`p type((${expression})).__name__`)).slice(1, -1);
    const end = offset + PAGE_CHARS;
    const page = { expression, type, value: text.slice(offset, end) };
    const names = attributes ? await this.#must(`p dir((${expression}))`) : undefined;
    return {
      ...page,
      ...(names && { attributes: [{ name: "(names)", type: "names", value: names }] }),
      next_offset: end < text.length ? end : null,
    };
  }

  async setBreakpoints(breakpoints: RemoteBreakpoint[]): Promise<ActiveBreakpoint[]> {
    if (breakpoints.some((item) => item.log_message)) throw refusal("cannot log at a breakpoint");
    // Without the helper code, nothing could rescue a program that stops after its pdb has hung up.
    if (breakpoints.length > 0 && (await this.#ask(CONTINUE_MODULE)).trim() !== "'pdb'") {
      throw refusal("takes no breakpoints, as its own `continue` may hang up. Use `until LINE`");
    }
    const entries: Entry[] = [];
    try {
      for (const item of breakpoints) entries.push(await this.#place(item));
    } catch (error) {
      await this.#clear(entries.filter((entry) => !this.#entries.includes(entry)));
      throw error;
    }
    await this.#clear(this.#entries.filter((entry) => !entries.includes(entry)));
    this.#entries = entries;
    return entries;
  }

  async detach(): Promise<void> {
    await this.setBreakpoints([]);
  }

  async #place({ hits, ...item }: RemoteBreakpoint): Promise<Entry> {
    const setAs = JSON.stringify(item);
    const kept = this.#entries.find((entry) => entry.setAs === setAs);
    if (kept) return kept;
    const place = item.function ?? `${item.file}:${item.line}`;
    const command = `${item.temporary ? "tbreak" : "break"} ${place}${item.condition ? `, ${item.condition}` : ""}`;
    if (/\n|;;/.test(command)) throw refusal("takes one line at a time");
    const said = await this.#must(command);
    const [, number, file, line] = /^Breakpoint (\d+) at (.+):(\d+)$/m.exec(said) ?? [];
    if (!number || !file) throw new FaultlineError("invalid_input", `${place}: ${said}`);
    if (item.hit_count) await this.#ask(`ignore ${number} ${item.hit_count - 1}`);
    if (item.disabled) await this.#ask(`disable ${number}`);
    return { id: item.id, hits: 0, file, line: Number(line), number, setAs };
  }

  /** By number, as a bare `clear` asks a question on the target's own stdin. */
  async #clear(entries: Entry[]): Promise<void> {
    for (const { number } of entries) await this.#ask(`clear ${number}`);
  }

  async #countHits(): Promise<void> {
    if (this.#entries.length === 0) return;
    const rows = (await this.#ask("break")).split(/^(?=\d)/m);
    this.#entries = this.#entries.flatMap((entry) => {
      const row = rows.find((text) => text.startsWith(`${entry.number} `));
      return row ? [{ ...entry, hits: Number(/already hit (\d+)/.exec(row)?.[1] ?? 0) }] : [];
    });
  }

  async #stop(): Promise<Stop> {
    const rows = [...(await this.#ask("where")).matchAll(FRAME)];
    const frames = rows.map(toFrame);
    const selected = rows.findIndex((row) => row[1] === ">");
    const frame = frames[selected];
    if (!frame) throw new FaultlineError("upstream", "Its `where` command shows no frame.");
    const listing = await this.#ask(`list ${Math.max(frame.line - 2, 1)}, ${frame.line + 2}`);
    const returned = rows.at(-1)?.[5];
    const folded = frames.length - MAX_FRAMES;
    const at = this.#entries.find(({ file, line }) => file === frame.file && line === frame.line);
    return {
      reason: this.#reason,
      ...(at && this.#reason === "breakpoint" && { breakpoint: at.id }),
      ...(returned !== undefined && { reason: "return", return_value: returned }),
      frame,
      source: [...listing.matchAll(SOURCE_LINE)].map(([, line, text = ""]) => ({
        line: Number(line),
        text,
      })),
      stack: folded > 0 ? [{ folded, summary: "outer frames" }, ...frames.slice(folded)] : frames,
      locals: await this.#locals(),
    };
  }

  async #locals(): Promise<Variable[]> {
    const said = await this.#ask(LOCALS);
    const hex = /^b?'([0-9a-f]+)'$/m.exec(said)?.[1] ?? "";
    const rows = localRows.safeParse(parseJson(Buffer.from(hex, "hex").toString()));
    if (!rows.success) this.#wire.note(`the locals could not be read: ${said.trim()}`);
    return (rows.data ?? [])
      .filter(([name]) => !name.startsWith("__"))
      .map(([name, type, value]) => ({ name, type, value: abbreviate(value, VALUE_CHARS) }));
  }

  async #must(command: string): Promise<string> {
    const said = (await this.#ask(command)).trim();
    if (said.startsWith("*** ")) throw new FaultlineError("invalid_input", said.slice(4));
    return said;
  }

  async #ask(command: string): Promise<string> {
    this.#wire.send(command);
    await this.#wire.see(PROMPT);
    const said = await this.#wire.readToTruePrompt();
    return said.replace(LAST_PROMPT, "");
  }
}

function toFrame([, , file = "", line, name = "", , code]: RegExpExecArray, index: number): Frame {
  return { index, file, line: Number(line), function: name, ...(code && { code }) };
}

function refusal(limit: string): FaultlineError {
  return new FaultlineError("invalid_input", `In plain-text mode this pdb ${limit}.`);
}
