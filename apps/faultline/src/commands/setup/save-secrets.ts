import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { defineCommand, FaultlineError } from "@faultline-mcp/core";
import { printLine, replaceFile } from "@faultline-mcp/core/internal";
import { SAVED_SECRETS } from "./clients.ts";
import { settingsOf } from "./given.ts";

/** It writes a file of its own, since the user's may be in any encoding and may serve other clients. */
export const saveSecretsCommand = defineCommand({
  description: `Copy these variables and the --dotenv file to ~/${SAVED_SECRETS.join("/")}, for Claude Desktop.`,
  operands: [{ name: "VARIABLE", repeated: true }],
  async run(context, { operands: names }): Promise<number> {
    const { inherited, dotenv } = context.given.variables;
    const missing = names.filter((name) => !inherited[name]);
    if (missing.length > 0) {
      throw refusal(`This shell does not have ${missing.join(", ")}. Use the one that ran setup.`);
    }
    // In the shell, a setting's second name beat its first in the file. In one file it would lose.
    const beaten = settingsOf(context).flatMap(([, { env = [] }]) =>
      env.some((name) => names.includes(name)) ? env : [],
    );
    const saved = [
      ...Object.entries(dotenv).filter(([name]) => ![...beaten, ...names].includes(name)),
      ...names.map((name) => [name, inherited[name] ?? ""] as const),
    ];
    const text = saved.map(([name, value]) => `${name}=${quoted(name, value)}\n`).join("");
    const file = join(homedir(), ...SAVED_SECRETS);
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, text, 0o600);
    printLine(
      context.terminal.stdout,
      `Saved to ${file}. Run this again when one of them changes.`,
    );
    return 0;
  },
});

/** The format has no escapes, except that double quotes turn `\n` and `\r` into line ends. */
function quoted(name: string, value: string): string {
  const marks = ["'", "`", ...(/\\[nr]/.test(value) ? [] : ['"'])];
  const mark = marks.find((each) => !value.includes(each));
  if (mark) return mark + value + mark;
  throw refusal(`${name} has every kind of quotation mark, which a settings file cannot hold.`);
}

function refusal(problem: string): FaultlineError {
  return new FaultlineError("invalid_input", `${problem} Nothing was saved.`);
}
