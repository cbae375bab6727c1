import type { CallOptions } from "./call/deadline.ts";
import { FaultlineError } from "./errors.ts";
import { type McpServerLike, mountTools } from "./mcp/tool-calls.ts";
import { execute, resultOf, type ToolResult } from "./pipeline/execute.ts";
import { type Server, settingsOf } from "./server/server.ts";
import { Toolbox } from "./server/toolbox.ts";
import type { commonSettings } from "./settings/common.ts";
import { fromOptions, inOrder, type SettingOptions } from "./settings/setting.ts";
import { didYouMean } from "./text/near-names.ts";
import type { InputOf, Tool } from "./tool/tool.ts";

type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

type ToolFunction<T extends Tool> = (
  ...call: object extends InputOf<T["input"]>
    ? [args?: InputOf<T["input"]>, options?: CallOptions]
    : [args: InputOf<T["input"]>, options?: CallOptions]
) => Promise<ToolResult<Awaited<ReturnType<T["run"]>>>>;

/** Each tool as a function (`search_logs` is `searchLogs`) that returns its data, uncut. */
export type Library<S extends Server> = {
  [T in S["tools"][number] as CamelCase<T["name"]>]: ToolFunction<T>;
} & {
  /** Registers the tools on your own `McpServer`, from SDK 1.x or 2.x. */
  mount(server: McpServerLike): void;
  /** What to tell an agent about these tools. */
  instructions: string;
  close(): Promise<void>;
};

type Intersection<Union> = (Union extends unknown ? (member: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** A server without settings is left out, since the type of its options would forbid every key. */
type OptionsOf<S extends Server> = S extends unknown
  ? keyof S["settings"] extends never
    ? never
    : SettingOptions<S["settings"]>
  : never;

export type LibraryOptions<S extends Server> = SettingOptions<typeof commonSettings> &
  Intersection<OptionsOf<S>>;

/** Settings come from `options` alone, never from the environment. Nothing connects until a call. */
export function createLibrary<S extends Server>(
  serverOrServers: S | readonly S[],
  options?: LibraryOptions<S>,
): Library<S> {
  const servers: readonly Server[] =
    "tools" in serverOrServers ? [serverOrServers] : serverOrServers;
  checkUnique("server", servers);
  checkUnique(
    "tool",
    servers.flatMap(({ tools }) => tools),
  );
  const given = { ...options };
  checkOptionNames(Object.keys(given), Object.keys(settingsOf(servers)));
  // Vendor SDKs and the proxy rules still find credentials there, and those must be masked.
  const variables = { inherited: process.env, dotenv: {} };
  // A host calls only the tools that it lists, so it gets them all unless it asks for fewer.
  const source = inOrder(fromOptions(given), fromOptions({ toolset: "all" }));
  const toolbox = new Toolbox(servers, { source, variables });
  const functions = servers
    .flatMap(({ tools }) => tools)
    .map(({ name }) => [
      name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      async (args: unknown, options?: CallOptions) => {
        const call = toolbox.unwrap(name, args);
        return resultOf(await execute(toolbox, call.tool, call.arguments, options));
      },
    ]);
  return {
    ...Object.fromEntries(functions),
    mount: (host: McpServerLike) => mountTools(toolbox, host),
    instructions: toolbox.list.instructions(),
    close: () => toolbox.close(),
  };
}

function checkOptionNames(given: string[], valid: string[]): void {
  const unknown = given.find((name) => !valid.includes(name));
  if (unknown === undefined) return;
  throw new FaultlineError(
    "invalid_input",
    `Unknown option "${unknown}".${didYouMean(unknown, valid)} Valid options: ${valid.join(", ")}.`,
  );
}

function checkUnique(noun: string, all: readonly { name: string }[]): void {
  const names = all.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated === undefined) return;
  throw new FaultlineError("invalid_input", `Two ${noun}s are named "${repeated}". Rename one.`);
}
