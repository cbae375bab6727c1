import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4, isIPv6 } from "node:net";
import {
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { FaultlineError } from "../../errors.ts";
import type { Toolbox } from "../../server/toolbox.ts";
import { type HttpSettings, httpSettings } from "../../settings/common.ts";
import { howToSet } from "../../settings/setting.ts";
import { Refusal } from "./refusal.ts";

const SHORTEST_TOKEN = 16;

/** Decides who may call. It cannot be made with settings that would let strangers in. */
export class Access {
  /** The token that was made because none was given. Callers have yet to be told it. */
  readonly madeToken: string | undefined;
  readonly #names: string[];
  readonly #acceptsAnyHost: boolean;
  readonly #tokenDigest: Buffer | undefined;

  constructor(settings: HttpSettings, toolbox: Toolbox) {
    const { host, httpToken, noHttpToken, allowedHosts } = settings;
    checkTokenSettings(settings, toolbox);
    if (httpToken === undefined && !noHttpToken) {
      this.madeToken = randomBytes(32).toString("hex");
      toolbox.addSecret(this.madeToken);
    }
    const bound = isLoopback(host) ? [hostInUrl(host)] : [];
    this.#names = [...localhostAllowedHostnames(), ...bound, ...(allowedHosts ?? [])];
    // Its names on the network are unknown, and a page that rebinds DNS does not have the token.
    this.#acceptsAnyHost = !isLoopback(host) && allowedHosts === undefined;
    const token = httpToken ?? this.madeToken;
    this.#tokenDigest = token === undefined ? undefined : digest(token);
  }

  check({ host, origin, authorization }: IncomingHttpHeaders): void {
    if (!this.#acceptsAnyHost) requireName(validateHostHeader(host, this.#names));
    requireName(validateOriginHeader(origin, this.#names));
    if (!this.#tokenDigest) return;
    const [, token] = /^Bearer +(\S+)$/i.exec(authorization ?? "") ?? [];
    if (token === undefined) {
      throw unauthorized('Send this server\'s token as "Authorization: Bearer TOKEN".');
    }
    if (!timingSafeEqual(digest(token), this.#tokenDigest)) {
      throw unauthorized("The bearer token is not this server's.", ', error="invalid_token"');
    }
  }
}

export function hostInUrl(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

function checkTokenSettings(settings: HttpSettings, toolbox: Toolbox): void {
  const { httpToken, noHttpToken } = settings;
  const tokenSetting = howToSet("httpToken", httpSettings.httpToken);
  if (httpToken !== undefined && noHttpToken) {
    throw notConfigured(`Give ${tokenSetting} or --no-http-token, not both.`);
  }
  if (httpToken !== undefined && httpToken.length < SHORTEST_TOKEN) {
    throw notConfigured(
      `${tokenSetting} is under ${SHORTEST_TOKEN} characters, so it could be guessed. ` +
        "Use `openssl rand -hex 32`, or leave it out to have one made.",
    );
  }
  const exposure = noHttpToken && whyTokenIsNeeded(settings, toolbox);
  if (exposure) {
    throw notConfigured(`${exposure}, so callers must send a token. Leave out --no-http-token.`);
  }
}

function notConfigured(message: string): FaultlineError {
  return new FaultlineError("not_configured", message);
}

/** Why `--no-http-token` would be unsafe with these settings. Nothing, if it is safe. */
function whyTokenIsNeeded(
  { host, allowedHosts }: HttpSettings,
  toolbox: Toolbox,
): string | undefined {
  if (!isLoopback(host)) return `--host ${host} can be reached from other machines`;
  if (allowedHosts) return "--allowed-hosts lets a proxy bring in calls from other machines";
  const runner = [...toolbox.tools.values()]
    .map(({ instance }) => instance.server)
    .find(({ tools }) => tools.some(({ effect }) => effect === "execute"));
  return runner && `The ${runner.name} server runs code`;
}

function isLoopback(host: string): boolean {
  return isIPv4(host) ? host.startsWith("127.") : /^(?:localhost|::1)$/i.test(host);
}

/** Digests have one length, so comparing them does not give away the token's. */
function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function requireName(result: { ok: true } | { ok: false; message: string }): void {
  if (result.ok) return;
  throw new Refusal(403, `${result.message}. The operator can allow a name with --allowed-hosts.`);
}

function unauthorized(message: string, detail = ""): Refusal {
  const headers = { "www-authenticate": `Bearer realm="faultline"${detail}` };
  return new Refusal(401, message, { headers });
}
