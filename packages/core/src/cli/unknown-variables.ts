import { flagOf, type Settings } from "../settings/setting.ts";
import { nearNames } from "../text/near-names.ts";

const PREFIX = /^FAULTLINE_/i;
/** Read by the umbrella alone, the debugger's engine, and the project's tests and scripts. */
const READ_ELSEWHERE =
  /^FAULTLINE_(?:SERVERS|TOOLS|PDB_CHANNEL|DATA|REQUIRE_SUITES|BOOTSTRAPPED|REPOSITORY)$/;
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
  const waysToSet = waysByStem(settings);
  return Object.entries(variables).flatMap(([name, value]) => {
    if (!value || !PREFIX.test(name) || known.includes(name)) return [];
    if (READ_ELSEWHERE.test(name) || SERVICE_LINK.test(`${name}=${value}`)) return [];
    const [stem = ""] = nearNames(stemOf(name), waysToSet.keys());
    const nearest = waysToSet.get(stem);
    if (!nearest && !hasEveryServer) return [];
    const advice = nearest ? `Did you mean ${nearest}?` : "See --help.";
    return `${name} is not a setting, and is ignored. ${advice}`;
  });
}

export function variablesOf(settings: Settings): string[] {
  return Object.values(settings).flatMap(({ env = [] }) => env);
}

/** Each setting's variables, or its flag if it has none. */
function waysByStem(settings: Settings): Map<string, string> {
  const ways = Object.entries(settings).flatMap(
    ([key, setting]) => setting.env ?? `--${flagOf(key, setting)}`,
  );
  return new Map(ways.map((way) => [stemOf(way), way]));
}

/** With the prefix, every name would be near every other. */
function stemOf(name: string): string {
  return name.replace(PREFIX, "").replace(/[-_]/g, "");
}
