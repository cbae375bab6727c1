import * as z from "zod";
import { httpSettings } from "../settings/http.ts";
import { type Configuration, fromFlags, fromVariables, inOrder } from "../settings/resolve.ts";
import type { Settings } from "../settings/setting.ts";
import { variablesOf } from "./unknown-variables.ts";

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
export async function readConfiguration(
  settings: Settings,
  flags: Record<string, unknown>,
  env: NodeJS.Dict<string>,
  warn: (message: string) => void,
): Promise<Configuration> {
  const inherited = { ...env };
  let dotenv: Record<string, string> = {};
  if (typeof flags.dotenv === "string") {
    const { readDotenv } = await import("./dotenv.ts");
    const known = variablesOf(settings);
    dotenv = await readDotenv(flags.dotenv, (name) => known.includes(name), warn);
  }
  // Vendor SDKs and the proxy rules read the environment themselves.
  for (const [name, value] of Object.entries(dotenv)) env[name] ||= value;
  const source = inOrder(
    fromFlags({ ...flags, ...impliedBy(flags) }),
    fromVariables(inherited),
    fromVariables(dotenv),
  );
  return { source, variables: { inherited, dotenv } };
}

function impliedBy({ json, http }: Record<string, unknown>): Record<string, unknown> {
  return { ...(json ? { output: "json" } : {}), ...(http !== undefined && { shared: true }) };
}
