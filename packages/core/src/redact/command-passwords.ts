// Some programs take a password by its place, or after a flag of one letter, so no name leads to it.
import { isPlaceholder } from "./evidence.ts";
import type { Span } from "./marker.ts";

/** The rest of one command up to a flag, also where it is printed as a list or wrapped. */
const TO_FLAG = String.raw`\b(?:[^\n|;&]|(?<=\\)\n){0,200}?[ "']`;
const GAP = `(?:["']?, ?| {1,9}|=)`;
const PASSWORD = String.raw`(?:"([^"\n]{1,200})"(?!\w)|'([^'\n]{1,200})'(?!\w)|([^\s"',-][^\s"']{0,200}))`;

const BEFORE_PASSWORD = [
  String.raw`(?:mysql|mariadb)[a-z-]{0,8}${TO_FLAG}-p(?!(?:rint0?|erm|ath|rune)\b)`,
  `(?:(?:docker|podman|az|oc)["', ]{1,4}login|mongo(?:sh|dump|restore)?)${TO_FLAG}-p${GAP}`,
  `sshpass["', ]{1,4}-p${GAP}?`,
  `redis-cli${TO_FLAG}-a${GAP}`,
  `sqlcmd${TO_FLAG}-P${GAP}`,
  String.raw`curl${TO_FLAG}(?:-[a-zA-Z]{0,4}u|--user|--proxy-user)${GAP}?["']?[^\s:"']{1,100}:(?!//)`,
  String.raw`jdbc:oracle:\w{1,9}:\w{1,60}/(?=[^\s@]{1,200}@)`,
  String.raw`(?:IDENTIFIED (?:WITH \w{1,40} )?BY|identified by) (?=["'])`,
];
const COMMAND_PASSWORD = new RegExp(
  String.raw`\b(?:${BEFORE_PASSWORD.join("|")})${PASSWORD}`,
  "dg",
);
/** As in `docker run --name mongo -p 27017:27017`. */
const PORTS = /^[\d.:]+:\d+$/;

export function findCommandPasswords(text: string): Span[] {
  if (text.search(COMMAND_PASSWORD) < 0) return [];
  return [...text.matchAll(COMMAND_PASSWORD)].flatMap(({ 0: whole, indices }): Span | [] => {
    const [start = 0, last = 0] = indices?.slice(1).find(Boolean) ?? [];
    const end = whole.startsWith("jdbc") ? text.indexOf("@", start) : last;
    const value = text.slice(start, end);
    return isPlaceholder(value) || PORTS.test(value) ? [] : { start, end, kind: "password" };
  });
}

/** The same, for a command that is given as a list: the passwords in each of its arguments. */
export function findArgumentPasswords(command: readonly string[]): Span[][] {
  const spans = findCommandPasswords(command.join(" "));
  let next = 0;
  return command.map(({ length }) => {
    const at = next;
    next += length + 1;
    return spans
      .filter(({ start, end }) => start >= at && end <= at + length)
      .map((span) => ({ ...span, start: span.start - at, end: span.end - at }));
  });
}
