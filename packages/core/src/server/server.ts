import type { Clue, ClueKindDefinition, IdClue, NameClue } from "@faultline-mcp/clues";
import type { ToolCall } from "../call/call.ts";
import { commonSettings, selectionSettings } from "../settings/common.ts";
import type { Settings, SettingValues } from "../settings/setting.ts";
import type { Lead } from "../tool/evidence.ts";
import type { Tool, ToolContext } from "../tool/tool.ts";
import type { Commands } from "./command.ts";
import type { Toolbox } from "./toolbox.ts";

/** What core offers a server while it runs. */
export interface ServerHost {
  /** Masks a credential that no setting holds, such as one fetched from a login service. */
  addSecret(secret: string): void;
  /** Whether the text holds a credential of this process, as it is, URL-encoded or JSON-escaped. */
  holdsCredential(text: string): boolean;
  /** The variables that no program may inherit: those of `--dotenv`, and our credentials. */
  privateVariables(env: NodeJS.Dict<string>): string[];
  /**
   * Callers are other people, as over HTTP. A server must not let one see or rely on what another
   * left behind, nor choose credentials that the operator did not offer.
   */
  readonly isShared: boolean;
  /** Every server and tool in this process. */
  readonly toolbox: Toolbox;
}

/** A list of tools, with the settings and the service (a client, an index) that they share. */
export interface Server<
  Declared extends Settings = Settings,
  Service = unknown,
  Tools extends readonly Tool<Service>[] = readonly Tool<Service>[],
> {
  name: string;
  /** Tells the agent when to use the server. All servers together have 2,000 characters. */
  instructions: string;
  settings: Declared;
  /** The settings without which its tools can only say what is missing. */
  requires?: readonly string[];
  /** Any of these turns it on in the umbrella. It defaults to `requires`; none means always. */
  enabledBy?: readonly string[];
  /** Other servers' settings turn it on, so beside them a denial does not fail `doctor`. */
  optional?: boolean;
  /** It reaches nothing beyond this machine. */
  local?: boolean;
  /** Its results are the user's own text, which is not masked by shape. */
  ownText?: boolean;
  /** Its results come in long runs, in which a hint about a package that is off would repeat. */
  omitPackageHints?: boolean;
  /** Connect soon after a client has listed the tools, rather than on the first call. */
  connectEarly?: boolean;
  /** Its tools are about the other servers, so `--servers` does not turn it off. */
  builtIn?: boolean;
  /** Arguments that its tools take over from the call that led to them, such as `profile`. */
  carriedArguments?: readonly string[];
  /** Kinds of clue of its own. They are then found in the text of every tool in the process. */
  clueKinds?: readonly ClueKindDefinition[];
  /** The clues in a link that only its settings explain, such as one to a self-hosted service. */
  cluesInLink?(url: URL, settings: SettingValues<Declared>): Clue[];
  tools: Tools;
  /** The tools that a debugging task starts with. A short list leaves out its others that read. */
  startWith?: readonly NoInfer<Tools[number]["name"]>[];
  /** Without one among the servers, no list is short. */
  gateway?: Gateway;
  prompts?: readonly Prompt[];
  /** Further commands of its bin, by name. */
  commands?: Commands;
  /** Runs once, when first needed. If it fails, the next call tries again. */
  connect(settings: SettingValues<Declared>, host: ServerHost): Service | Promise<Service>;
  /** Makes one cheap request for `doctor`, and says what it reached. */
  check?(context: ToolContext<Service>): Promise<string>;
  /**
   * What it has that matches a bare name or id. It must only read. `given` has the other arguments
   * of `investigate`, such as `profile`.
   */
  lookUp?(
    clue: NameClue | IdClue,
    context: ToolContext<Service>,
    given: Record<string, unknown>,
  ): Promise<Lead[]>;
  close?(service: Service): void | Promise<void>;
}

/** How an agent reaches the tools that a short list leaves out. */
export interface Gateway {
  /** Those of its server's tools that are listed only while others are not. */
  tools: readonly Tool[];
  instructions: string;
  /** A call of a listed tool that stands for this call. */
  wrap(call: ToolCall): ToolCall;
  /** The call that this one stands for, if any. The pipeline answers that one in its place. */
  unwrap(name: string, input: unknown, toolbox: Toolbox): ToolCall | undefined;
  /** A sentence for a text that names an unlisted tool without saying how to run it, or "". */
  noteOn(text: string, unlisted: ReadonlySet<string>): string;
}

/** A message that a person picks in an MCP client, often as a slash command. */
export interface Prompt {
  name: string;
  title: string;
  description: string;
  /** Each argument's description. All are optional. */
  arguments: Record<string, string>;
  text(args: Partial<Record<string, string>>, toolbox: Toolbox): string;
}

/** Returns its argument; it exists to infer the server's types. */
export function defineServer<
  Declared extends Settings,
  Service,
  const Tools extends readonly Tool<Service>[],
>(server: Server<Declared, Service, Tools>): Server<Declared, Service, Tools> {
  return server;
}

/** What a bin or a library serves: one server, or the umbrella's many. */
export interface Product {
  /** The bin's name. */
  name: string;
  version: string;
  description: string;
  servers: readonly Server[];
}

/** With several servers, only the configured ones are on. A lone one always is. */
export function isUmbrella(servers: readonly Server[]): boolean {
  return servers.length > 1;
}

/** Every setting of a product. Servers that share one, such as a region, share its key. */
export function settingsOf(servers: readonly Server[]): Settings {
  return {
    ...Object.fromEntries(servers.flatMap(({ settings }) => Object.entries(settings))),
    ...(isUmbrella(servers) && selectionSettings),
    ...commonSettings,
  };
}
