import * as z from "zod";
import { httpSettings } from "../settings/common.ts";
import {
  type Configuration,
  flagOf,
  fromFlags,
  fromVariables,
  inOrder,
  type Settings,
} from "../settings/setting.ts";
import { nearNames } from "../text/near-names.ts";
import { EMPTY_FORM_FIELD } from "./command-line.ts";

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
  const unfilled = removeUnfilled(env);
  const inherited = { ...env };
  let dotenv: Record<string, string> = {};
  if (typeof flags.dotenv === "string" && flags.dotenv !== "") {
    const { readDotenv } = await import("./dotenv.ts");
    const known = variablesOf(settings);
    dotenv = await readDotenv(flags.dotenv, (name) => known.includes(name), warn);
  }
  // Vendor SDKs and the proxy rules read the environment themselves.
  for (const [name, value] of Object.entries(dotenv)) env[name] ||= value;
  for (const name of unfilled.filter((each) => !env[each])) {
    warn(`${name} is not set where the client was started, so the client could not pass it on.`);
  }
  const source = inOrder(
    fromFlags({ ...flags, ...impliedBy(flags) }),
    fromVariables(inherited),
    fromVariables(dotenv),
  );
  return { source, variables: { inherited, dotenv } };
}

/**
 * A client that has no value for a reference passes its text, which would then be sent as a key.
 * Returns the variables that the user meant to pass on; a form's field may be empty on purpose.
 */
function removeUnfilled(env: NodeJS.Dict<string>): string[] {
  const unfilled: string[] = [];
  for (const [name, value = ""] of Object.entries(env)) {
    const isReference = value === `\${${name}}` || value === `\${env:${name}}`;
    if (isReference) unfilled.push(name);
    if (isReference || EMPTY_FORM_FIELD.test(value)) delete env[name];
  }
  return unfilled;
}

function impliedBy({ json, http }: Record<string, unknown>): Record<string, unknown> {
  return { ...(json ? { output: "json" } : {}), ...(http !== undefined && { shared: true }) };
}

const PREFIX = /^FAULTLINE_/i;
/** Read by the umbrella alone, a program that a server started, and our tests and scripts. */
const READ_ELSEWHERE =
  /^FAULTLINE_(?:SERVERS|TOOLS|TOOLSET|PDB_CHANNEL|PDB_SESSION|DATA|REQUIRE_SUITES|BOOTSTRAPPED|REPOSITORY)$/;
/** Kubernetes sets these in every pod, for a Service that is named after us. */
const SERVICE_LINK = /_SERVICE_(?:HOST|PORT)|_PORT=tcp:|_PORT_\d+_TCP/;

/**
 * A warning for each `FAULTLINE_*` variable that nothing reads. A lone server cannot tell another's
 * variables from unknown ones, so it reports only those that are near one of its own.
 */
export function unknownVariables(
  variables: NodeJS.Dict<string>,
  settings: Settings,
  { hasEveryServer }: { hasEveryServer: boolean },
): string[] {
  const known = variablesOf(settings);
  const spellings = spellingsByStem(settings);
  return Object.entries(variables).flatMap(([name, value]) => {
    if (!value || !PREFIX.test(name) || known.includes(name)) return [];
    if (READ_ELSEWHERE.test(name) || SERVICE_LINK.test(`${name}=${value}`)) return [];
    const [stem = ""] = nearNames(stemOf(name), spellings.keys());
    const nearest = spellings.get(stem);
    if (!nearest && !hasEveryServer) return [];
    const advice = nearest ? `Did you mean ${nearest}?` : "See --help.";
    return `${name} is not a setting, and is ignored. ${advice}`;
  });
}

function variablesOf(settings: Settings): string[] {
  return Object.values(settings).flatMap(({ env = [] }) => env);
}

/** Each setting's variables, or its flag if it has none. */
function spellingsByStem(settings: Settings): Map<string, string> {
  const spellings = Object.entries(settings).flatMap(
    ([key, setting]) => setting.env ?? `--${flagOf(key, setting)}`,
  );
  return new Map(spellings.map((spelling) => [stemOf(spelling), spelling]));
}

/** With the prefix, every name would be near every other. */
function stemOf(name: string): string {
  return name.replace(PREFIX, "").replace(/[-_]/g, "");
}
