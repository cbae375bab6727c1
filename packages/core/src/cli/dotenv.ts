import { createReadStream } from "node:fs";
import { parse } from "dotenv";
import { FaultlineError, messageOf } from "../errors.ts";
import { expandHome } from "../files.ts";
import { readInput } from "./command-line.ts";

/** A blank line, a comment or a `[section]`. */
const NOT_A_SETTING = /^(?:$|[#;[]|\/\/)/;
const CUT_AT_HASH = /^[^=]+=\s*[^\s"'`#][^\s#]*#/;

/**
 * The variables of a file. The parser skips what it cannot read without a word, so such a line is
 * reported: by its number, as its text may be a secret. One that names a setting is refused.
 */
export async function readDotenv(
  path: string,
  isSetting: (name: string) => boolean,
  warn: (message: string) => void,
): Promise<Record<string, string>> {
  const text = await readText(path);
  const variables = parse(text);
  const continuations = Object.values(variables).flatMap((value) => linesOf(value).slice(1));
  for (const [index, line] of linesOf(text).entries()) {
    const unquoted = line.replace(/["'`](?:\s*#.*)?$/, "");
    if (NOT_A_SETTING.test(line) || continuations.includes(unquoted)) continue;
    const place = `Line ${index + 1} of --dotenv ${path}`;
    const [name] = Object.keys(parse(line));
    if (name === undefined) {
      const meant = line.match(/\w+/g)?.find(isSetting);
      if (meant) throw notConfigured(`${place} does not set ${meant}. Write it as ${meant}=value.`);
      warn(`${place} is not NAME=value, and is ignored.`);
    } else if (CUT_AT_HASH.test(line)) {
      warn(`${place}: ${name} ends at the #, which starts a comment. Quote a value that has one.`);
    }
  }
  return variables;
}

async function readText(path: string): Promise<string> {
  try {
    return await readInput(createReadStream(expandHome(path)), "The file");
  } catch (error) {
    throw notConfigured(`Cannot read --dotenv ${path}: ${messageOf(error)}`);
  }
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.trim());
}

function notConfigured(message: string): FaultlineError {
  return new FaultlineError("not_configured", message);
}
