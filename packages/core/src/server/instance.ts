import type { Clue } from "@faultline-mcp/clues";
import { FaultlineError, isErrorOfKind } from "../errors.ts";
import {
  howToSet,
  resolveSettings,
  type Setting,
  type SettingSource,
  type Settings,
  type SettingValues,
} from "../settings/setting.ts";
import type { Server, ServerHost } from "./server.ts";

/** One server with its settings, and its service once something has needed it. */
export class ServerInstance {
  readonly server: Server;
  /** Why it cannot work as it is configured. */
  readonly problem: FaultlineError | undefined;
  /** Whether the user has set something that asks for it. */
  readonly isWanted: boolean;
  readonly #settings: SettingValues<Settings> = {};
  readonly #host: ServerHost;
  #service: Promise<unknown> | undefined;

  constructor(server: Server, source: SettingSource, host: ServerHost) {
    this.server = server;
    this.#host = host;
    const isGiven = ([key, setting]: [string, Setting]): boolean =>
      this.#enablingKeys.includes(key) && (source(key, setting)[0]?.value ?? false) !== false;
    this.isWanted =
      this.#enablingKeys.length === 0 || Object.entries(server.settings).some(isGiven);
    try {
      this.#settings = resolveSettings(server.settings, source);
      this.#checkRequired();
    } catch (error) {
      if (!isErrorOfKind(error, "not_configured")) throw error;
      this.problem = error;
    }
  }

  get howToTurnOn(): string {
    if (this.isWanted && this.problem) return this.problem.message;
    const required = this.server.requires ?? [];
    return required.length > 0
      ? this.#howToSet(required, " and ")
      : this.#howToSet(this.#enablingKeys, " or ");
  }

  cluesInLink(url: URL): Clue[] {
    return this.problem ? [] : (this.server.cluesInLink?.(url, this.#settings) ?? []);
  }

  service(): Promise<unknown> {
    this.#service ??= this.#connect().catch((error: unknown) => {
      this.#service = undefined;
      throw error;
    });
    return this.#service;
  }

  async close(): Promise<void> {
    const connecting = this.#service;
    this.#service = undefined;
    await connecting?.then(
      (service) => this.server.close?.(service),
      () => undefined,
    );
  }

  get #enablingKeys(): readonly string[] {
    return this.server.enabledBy ?? this.server.requires ?? [];
  }

  async #connect(): Promise<unknown> {
    if (this.problem) throw this.problem;
    return this.server.connect(this.#settings, this.#host);
  }

  #checkRequired(): void {
    const missing = this.server.requires?.filter((key) => this.#settings[key] === undefined) ?? [];
    if (missing.length === 0) return;
    const fix = this.#howToSet(missing, " and ");
    throw new FaultlineError("not_configured", `${this.server.name} lacks a setting. ${fix}`);
  }

  #howToSet(keys: readonly string[], conjunction: string): string {
    const settings = Object.entries(this.server.settings).filter(([key]) => keys.includes(key));
    return `Set ${settings.map(([key, setting]) => howToSet(key, setting)).join(conjunction)}.`;
  }
}
