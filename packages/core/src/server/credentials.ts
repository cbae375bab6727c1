import { unescape as percentDecoded } from "node:querystring";
import { memoize } from "es-toolkit";
import { Redactor } from "../redact/redactor.ts";
import { Secrets, SHORTEST_DISTINCTIVE } from "../redact/secrets.ts";
import type { Configuration, Given, Setting, Settings } from "../settings/setting.ts";

const PROXY_VARIABLE = /^(?:https?|all)_proxy$/i;
/** Looser than a URL: the scheme may be left out, and the password may be unescaped. */
const PROXY_LOGIN = /^(?:\w+:\/\/)?([^:/]*):(?!\/\/)(.+)@/;
/** A shorter value, such as `postgres`, would be masked in every path and message that has it. */
const SHORTEST_KEY = 16;

/** The credentials that a process was configured with, whether or not their servers are on. */
export class Credentials {
  readonly #secrets = new Secrets();
  /** Those of the secrets that our own servers would send. */
  readonly #own = new Set<string>();
  readonly #settings: Settings;
  readonly #configuration: Configuration;
  /** Whether variables that only look like keys count too. */
  readonly #byShape: boolean;
  #hasReadConfiguration = false;

  constructor(settings: Settings, configuration: Configuration, { byShape }: { byShape: boolean }) {
    this.#byShape = byShape;
    this.#settings = settings;
    this.#configuration = configuration;
  }

  add(secret: string): void {
    this.#secrets.add(secret);
  }

  /** Looks again each time, since a login may have rewritten a vendor's files. */
  secrets(): Secrets {
    if (!this.#hasReadConfiguration) this.#readConfiguration();
    for (const setting of Object.values(this.#settings)) {
      this.#addOwn(setting.credentials?.(this.#given) ?? []);
    }
    return this.#secrets;
  }

  /** The variables that came from `--dotenv`, or have one of our credentials' names or values. */
  privateVariables(env: NodeJS.Dict<string>): string[] {
    this.secrets();
    const { inherited, dotenv } = this.#configuration.variables;
    const names = Object.values(this.#settings).flatMap(credentialVariablesOf);
    const isPrivate = (name: string, value: string): boolean =>
      (Object.hasOwn(dotenv, name) && !inherited[name]) ||
      names.includes(name.toUpperCase()) ||
      [...this.#own].some((credential) => holds(value, credential));
    return Object.entries(env)
      .flatMap(([name, value]) => (value && isPrivate(name, value) ? name : []))
      .sort();
  }

  readonly #given: Given = {
    // A setting stays as it was given. In a library, the variables may change.
    setting: memoize((key: string) => {
      const setting = this.#settings[key];
      const found = setting ? this.#configuration.source(key, setting) : [];
      return found.flatMap(({ value }) => (typeof value === "string" ? value : []));
    }),
    variable: (name) => {
      const { inherited, dotenv } = this.#configuration.variables;
      return [inherited[name], dotenv[name]].flatMap((value) => value?.trim() || []);
    },
  };

  #readConfiguration(): void {
    this.#hasReadConfiguration = true;
    for (const [key, { secret }] of Object.entries(this.#settings)) {
      const values = this.#given.setting(key);
      this.#addOwn(secret ? values : values.flatMap(loginOfUrl));
    }
    const { inherited, dotenv } = this.#configuration.variables;
    for (const name of Object.keys({ ...inherited, ...dotenv })) {
      for (const value of this.#given.variable(name)) {
        if (PROXY_VARIABLE.test(name)) this.#addOwn(loginOfProxy(value));
        // One file often configures several bins, and each knows only its own settings.
        else if (this.#byShape && isKey(name, value)) this.add(value);
      }
    }
  }

  #addOwn(credentials: readonly string[]): void {
    for (const credential of credentials) {
      if (credential === "" || this.#own.has(credential)) continue;
      this.#own.add(credential);
      this.add(credential);
    }
  }
}

/** What follows `Basic` in an `Authorization` header. */
export function basicCredential(user: string, password: string): string {
  return Buffer.from(`${user}:${password}`).toString("base64");
}

/** The same, for each pair of values that two settings were given. */
export function basicCredentials(given: Given, userKey: string, passwordKey: string): string[] {
  return given
    .setting(userKey)
    .flatMap((user) => given.setting(passwordKey).map((each) => basicCredential(user, each)));
}

function credentialVariablesOf({ secret, env = [], credentialEnv = [] }: Setting): string[] {
  return [...(secret ? env : []), ...credentialEnv];
}

function holds(value: string, credential: string): boolean {
  const spellings = [credential, encodeURIComponent(credential.toWellFormed())];
  return spellings.some((spelling) =>
    credential.length >= SHORTEST_DISTINCTIVE
      ? value.includes(spelling)
      : value.trim() === spelling || value.includes(`:${spelling}@`),
  );
}

function isKey(name: string, value: string): boolean {
  if (value.length < SHORTEST_KEY || /^(?:[/~.]|\w+:\/\/)/.test(value)) return false;
  const redactor = new Redactor(new Secrets(), { byShape: true });
  // A longer text that merely has a secret in it is no key, unless its name says so.
  const unnamed = /[\s:]/.test(value) ? redactor.text(value) : value;
  return redactor.data({ name, value }).value !== unnamed;
}

function loginOfUrl(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const { username, password } = new URL(text);
  return spellingsOfLogin(username, password);
}

function loginOfProxy(text: string): string[] {
  const [, user = "", password = ""] = PROXY_LOGIN.exec(text) ?? [];
  return spellingsOfLogin(user, password);
}

function spellingsOfLogin(user: string, password: string): string[] {
  if (password === "") return [];
  const plain = percentDecoded(password);
  return [password, plain, basicCredential(percentDecoded(user), plain)];
}
