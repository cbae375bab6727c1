import { createContext, Script } from "node:vm";
import { sumBy } from "es-toolkit";
import { FaultlineError, messageOf } from "../errors.ts";
import { isRecord } from "./json.ts";
import { code } from "./markdown.ts";

export interface RegexMatch {
  /** Which of the texts. */
  item: number;
  start: number;
  end: number;
}

const FIRST_ALLOWANCE_MS = 2000;
/** Far slower than any linear search, so only backtracking uses the allowance up. */
const CHARACTERS_PER_MS = 10_000;
const SLOWEST_ORDINARY_RUN_MS = 20;

/** A caller's regular expression, which ignores case and is stopped if it backtracks for too long. */
export class SafeRegex {
  readonly #regex: RegExp;
  readonly #label: string;
  readonly #context = createContext({});
  readonly #script = new Script("search()");
  #allowanceMs = FIRST_ALLOWANCE_MS;

  /** `argument` names the pattern in errors. */
  constructor(pattern: string, argument: string) {
    this.#label = `${argument} ${code(pattern)}`;
    try {
      this.#regex = new RegExp(toJavaScript(pattern), "i");
    } catch (error) {
      const reason = messageOf(error).split(": ").at(-1);
      throw new FaultlineError(
        "invalid_input",
        `${this.#label} is not a regular expression (${reason}). Put \\ before any of ()[]{}.*+?^$| that you mean as text.`,
      );
    }
  }

  /** The first match in each text that has one. */
  search(texts: readonly string[]): RegexMatch[] {
    if (this.#allowanceMs <= 0) throw this.#tooSlow();
    const size = sumBy(texts, (text) => text.length);
    const timeout = Math.ceil(this.#allowanceMs + size / CHARACTERS_PER_MS);
    const matches: RegexMatch[] = [];
    this.#context.search = (): void => {
      for (const [item, text] of texts.entries()) {
        const found = this.#regex.exec(text);
        if (found) matches.push({ item, start: found.index, end: found.index + found[0].length });
      }
    };
    const startedAt = performance.now();
    try {
      this.#script.runInContext(this.#context, { timeout });
    } catch (error) {
      const isTimeout = isRecord(error) && error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      if (!isTimeout && !(error instanceof RangeError)) throw error;
      this.#allowanceMs = 0;
      throw this.#tooSlow();
    }
    const expectedMs = SLOWEST_ORDINARY_RUN_MS + size / CHARACTERS_PER_MS;
    this.#allowanceMs -= Math.max(0, performance.now() - startedAt - expectedMs);
    return matches;
  }

  #tooSlow(): FaultlineError {
    return new FaultlineError(
      "invalid_input",
      `${this.#label} took too long and was stopped. Avoid a repeat inside a repeat, such as (a+)+, and several .* in a row.`,
    );
  }
}

/** Takes Python's spellings too. A leading `.*` changes no answer, and makes the search quadratic. */
function toJavaScript(pattern: string): string {
  return pattern
    .replace(/^\(\?i\)/, "")
    .replaceAll("(?P<", "(?<")
    .replace(/^\.\*\??(?![*+?{])/, "");
}
