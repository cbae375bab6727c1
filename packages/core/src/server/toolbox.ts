import { resolve } from "node:path";
import { CallLog } from "../call-log/call-log.ts";
import { FaultlineError } from "../errors.ts";
import { MaskNumbers } from "../redact/marker.ts";
import { Redactor } from "../redact/redactor.ts";
import {
  type CommonSettings,
  commonSettings,
  httpSettings,
  selectionSettings,
} from "../settings/common.ts";
import { type Configuration, resolveSettings } from "../settings/setting.ts";
import { abbreviate } from "../text/format.ts";
import { mapStrings } from "../text/json.ts";
import { didYouMean } from "../text/near-names.ts";
import type { MaskingCall, Tool } from "../tool/tool.ts";
import { Credentials } from "./credentials.ts";
import { ServerInstance } from "./instance.ts";
import { type Gateway, isUmbrella, type Server, type ServerHost, settingsOf } from "./server.ts";
import { ToolList } from "./tool-list.ts";

export interface ToolEntry {
  tool: Tool;
  instance: ServerInstance;
}

/** The servers and tools that are on in one process, with the settings and secrets they share. */
export class Toolbox {
  readonly settings: CommonSettings;
  /** Every server that was selected, on or not. */
  readonly instances: readonly ServerInstance[];
  /** Every tool of every server, on or not. */
  readonly known: readonly ToolEntry[];
  /** The tools that are on, by name. Each can be called, listed or not. */
  readonly tools = new Map<string, ToolEntry>();
  readonly list: ToolList;
  readonly #gateway: Gateway | undefined;
  readonly #whyHidden = new Map<string, string>();
  readonly #credentials: Credentials;
  readonly #maskNumbers = new MaskNumbers();
  readonly #forcedOn: boolean;
  readonly #warn: (message: string) => void;
  #callLog: CallLog | undefined;

  constructor(servers: readonly Server[], configuration: Configuration, warn = warnOnStderr) {
    const { source } = configuration;
    this.#warn = warn;
    this.settings = resolveSettings(commonSettings, source);
    const declared = { ...settingsOf(servers), ...httpSettings };
    this.#credentials = new Credentials(declared, configuration, { byShape: this.settings.redact });
    const umbrella = isUmbrella(servers);
    const selection = resolveSettings(selectionSettings, umbrella ? source : () => []);
    checkNames("server", selection.servers, servers);
    checkNames(
      "tool",
      selection.tools,
      servers.flatMap(({ tools }) => tools),
    );
    this.#forcedOn = !umbrella || selection.servers !== undefined;

    const host: ServerHost = {
      toolbox: this,
      isShared: this.settings.shared,
      addSecret: (secret) => this.addSecret(secret),
      holdsCredential: (text) => this.#credentials.secrets().occursIn(text),
      privateVariables: (env) => this.#credentials.privateVariables(env),
    };
    const all = servers.map((server) => new ServerInstance(server, source, host));
    this.instances = all.filter(
      ({ server }) => server.builtIn || (selection.servers?.includes(server.name) ?? true),
    );
    this.known = all.flatMap((instance) =>
      instance.server.tools.map((tool) => ({ tool, instance })),
    );
    for (const entry of this.known) this.#add(entry, selection.tools);
    for (const name of selection.tools ?? []) {
      const why = this.whyOff(name);
      if (why) warn(`--tools names ${name}, which is off. ${why}`);
    }
    this.#gateway = servers.find(({ gateway }) => gateway)?.gateway;
    const toolset = umbrella && !selection.tools ? selection.toolset : "named";
    this.list = new ToolList(this.tools, toolset, this.#gateway);
  }

  isOn(instance: ServerInstance): boolean {
    return this.#forcedOn || (instance.isWanted && !instance.problem);
  }

  /** Whether the user asked for this server, so that a problem with it deserves a report. */
  isExpected(instance: ServerInstance): boolean {
    return this.#forcedOn || instance.isWanted;
  }

  find(name: string): ToolEntry {
    const entry = this.tools.get(name);
    if (entry) return entry;
    const why = this.whyOff(name);
    if (why) throw new FaultlineError("not_configured", `The tool ${name} is off. ${why}`);
    const names = [...this.tools.keys()];
    throw new FaultlineError(
      "invalid_input",
      `There is no tool "${abbreviate(name, 80)}".${didYouMean(name, names)} Tools: ${names.join(", ")}.`,
    );
  }

  /** What would turn a tool on, if it is off. */
  whyOff(name: string): string | undefined {
    return this.#whyHidden.get(name);
  }

  /** The call to answer: this one, or the one that it makes through the gateway. */
  unwrap(name: string, input: unknown): { tool: string; arguments: unknown } {
    return this.#gateway?.unwrap(name, input, this) ?? { tool: name, arguments: input };
  }

  addSecret(secret: string): void {
    this.#credentials.add(secret);
  }

  /** Whether a configured credential stands anywhere in a value. */
  carriesCredential(value: unknown): boolean {
    const secrets = this.#credentials.secrets();
    return mapStrings(value, (text) => (secrets.standsIn(text) ? "" : text)) !== value;
  }

  redactor({ ownText = false }: { ownText?: boolean } = {}): Redactor {
    return new Redactor(this.#credentials.secrets(), { byShape: this.settings.redact && !ownText });
  }

  /** The masks of a call's context. Those of `mask` are counted once the result is cut. */
  masksFor({ ownText = false }: Server): Pick<MaskingCall, "mask" | "maskOutgoing"> {
    const byShape = this.settings.redact && !ownText;
    const numbers = this.#maskNumbers;
    const redactor = new Redactor(this.#credentials.secrets(), { byShape, numbers });
    return {
      mask: (data, name) => redactor.data(data, name),
      maskOutgoing: (data, name) => this.outgoingRedactor().data(data, name),
    };
  }

  /** For what leaves the process other than as a result. --no-redact is only about results. */
  outgoingRedactor(): Redactor {
    return new Redactor(this.#credentials.secrets(), { byShape: true });
  }

  /** Opens the call log on first use. There is none while it is off. */
  callLog(): CallLog | undefined {
    if (!this.settings.debug) return undefined;
    if (this.#callLog) return this.#callLog;
    // A log outlives the reason for --no-redact, and gets passed around.
    const redactor = this.outgoingRedactor();
    const warn = (message: string): void => this.#warn(redactor.text(message));
    const { debugDir, redact } = this.settings;
    this.#callLog = new CallLog({
      folder: resolve(debugDir),
      redactor,
      areResultsMasked: redact,
      warn,
    });
    return this.#callLog;
  }

  /** Starts the servers that have background work to do. A failure shows on their first call. */
  connectEarly(): void {
    const early = [...this.tools.values()].filter(({ instance }) => instance.server.connectEarly);
    void Promise.allSettled(early.map(({ instance }) => instance.service()));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.instances.map((instance) => instance.close()));
  }

  #add(entry: ToolEntry, selected: string[] | undefined): void {
    const why = this.#reasonToHide(entry, selected);
    if (why) this.#whyHidden.set(entry.tool.name, why);
    else this.tools.set(entry.tool.name, entry);
  }

  #reasonToHide({ tool, instance }: ToolEntry, selected: string[] | undefined): string | undefined {
    if (!this.instances.includes(instance)) return `Add ${instance.server.name} to --servers.`;
    if (!this.isOn(instance)) return instance.howToTurnOn;
    if (selected && !selected.includes(tool.name)) return "Add it to --tools.";
    if (this.settings.readOnly && tool.effect !== "read") return "It is hidden by --read-only.";
    return undefined;
  }
}

function warnOnStderr(message: string): void {
  process.stderr.write(`faultline: ${message}\n`);
}

function checkNames(
  noun: string,
  selected: string[] | undefined,
  known: readonly { name: string }[],
): void {
  const names = known.map(({ name }) => name);
  const unknown = selected?.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new FaultlineError(
    "not_configured",
    `--${noun}s names an unknown ${noun}, "${unknown}".${didYouMean(unknown, names)} ` +
      `Valid names: ${names.join(", ")}.`,
  );
}
