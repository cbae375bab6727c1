import { FaultlineError, type ServerHost } from "@faultline-mcp/core";

export interface ProgramVariables {
  env: NodeJS.ProcessEnv;
  /** The names of the server's variables that `env` lacks. */
  withheld: string[];
}

/**
 * The server's environment without its credentials and its `--dotenv` file. Each of `requested` is
 * NAME=value, or a bare NAME that passes the server's own value through.
 */
export function programVariables(
  host: ServerHost,
  requested: readonly string[] = [],
): ProgramVariables {
  const added = Object.fromEntries(requested.map(variableOf));
  const withheld = host.privateVariables(process.env).filter((name) => !Object.hasOwn(added, name));
  const inherited = Object.entries(process.env).filter(([name]) => !withheld.includes(name));
  return { env: { ...Object.fromEntries(inherited), ...added }, withheld };
}

function variableOf(item: string, index: number): [name: string, value: string] {
  const split = item.indexOf("=");
  if (split > 0) return [item.slice(0, split), item.slice(split + 1)];
  const name = item.trim();
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (value !== undefined) return [name, value];
  // The item is not quoted back, since it may be a secret that lost its name.
  throw new FaultlineError(
    "invalid_input",
    `Item ${index + 1} of env must have the form NAME=value, or name a variable that the server has.`,
  );
}
