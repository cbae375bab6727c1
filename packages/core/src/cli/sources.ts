import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import * as z from "zod";
import { FaultlineError, messageOf } from "../errors/error.ts";
import { httpSettings } from "../settings/http.ts";
import { firstOf, fromFlags, fromVariables, type SettingSource } from "../settings/resolve.ts";
import type { Settings } from "../settings/setting.ts";
import { decodeText } from "../text/decode.ts";

/** Flags that only a bin has. */
export const binSettings = {
  ...httpSettings,
  dotenv: {
    description: "Read variables from this file. A .env is never read unasked.",
    schema: z.string().optional(),
    placeholder: "FILE",
  },
  json: { description: "Short for --output json.", schema: z.boolean().optional() },
  version: { description: "Print the version.", schema: z.boolean().optional() },
  help: { description: "Print this help.", schema: z.boolean().optional() },
} satisfies Settings;

/** A flag beats the environment, which beats the `--dotenv` file. */
export async function settingSources(
  flags: Record<string, unknown>,
  env: NodeJS.Dict<string>,
): Promise<SettingSource> {
  const file = typeof flags.dotenv === "string" ? await readDotenv(flags.dotenv) : {};
  const source = firstOf(
    fromFlags({ ...flags, ...impliedBy(flags) }),
    fromVariables({ ...env }),
    fromVariables(file),
  );
  // Vendor SDKs and the proxy rules read the environment themselves.
  for (const [name, value] of Object.entries(file)) env[name] ||= value;
  return source;
}

function impliedBy({ json, http }: Record<string, unknown>): Record<string, unknown> {
  return { ...(json ? { output: "json" } : {}), ...(http !== undefined && { shared: true }) };
}

async function readDotenv(path: string): Promise<NodeJS.Dict<string>> {
  try {
    return parseEnv(await decodeText(readFileSync(path)));
  } catch (error) {
    throw new FaultlineError("not_configured", `Cannot read --dotenv ${path}: ${messageOf(error)}`);
  }
}
