import { isPlaceholder } from "./evidence.ts";
import type { Span } from "./marker.ts";

// A user, and all that follows up to a space, a quote or the next URL. JSON may escape the slashes.
const AFTER_USER =
  /:(?:\\*\/){2}(?<user>[^\s:/?#"'[\]]{0,256}):(?<rest>(?:(?!:\\*\/\\*\/)[^\s"`]){1,512})/dg;
const PLAIN_HOST = /@(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:\d))(?::\d+)?(?![\w.:@#-])/;
const PORT_AND_PATH = /^(?:\d{2,5}|port|\$?\{\w+\}|<\w+>|\$[A-Z_]+)(?<next>\\*[/?#',;)|\]])/i;

/** The passwords of URLs. People leave `#`, `/`, `?` and `@` in them unescaped. */
export function findUrlPasswords(text: string): Span[] {
  if (!text.includes("@")) return [];
  return [...text.matchAll(AFTER_USER)].flatMap((match): Span | [] => {
    const { user = "", rest = "" } = match.groups ?? {};
    const [start = 0] = match.indices?.groups?.rest ?? [];
    const length = PLAIN_HOST.exec(rest)?.index ?? rest.lastIndexOf("@");
    const password = rest.slice(0, Math.max(length, 0));
    const scheme = text.slice(Math.max(match.index - 5, 0), match.index);
    if (password === "" || isPlaceholder(password) || isPort(scheme, user, password)) return [];
    return { start, end: start + length, kind: "password" };
  });
}

/** Whether a text holds a URL with a password in it. A placeholder, such as `${PW}`, is none. */
export function hasUrlPassword(text: string): boolean {
  return findUrlPasswords(text).length > 0;
}

/** `https://example.com:8443/users/a@b` has a host and a port where a user and password would be. */
function isPort(scheme: string, host: string, rest: string): boolean {
  const next = PORT_AND_PATH.exec(rest)?.groups?.next;
  if (next === undefined) return false;
  if (/\.|^localhost$/.test(host) || /\?\w+=/.test(rest)) return true;
  return next !== "#" && /(?:http|ws)s?$/i.test(scheme);
}
