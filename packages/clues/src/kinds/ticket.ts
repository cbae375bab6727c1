import { matchWhole, UUID } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

export interface TicketClue {
  kind: "ticket";
  key: string;
  /** From a link, with its port. On another Jira, the same key is another ticket. */
  host?: string;
}

const KEY_IN_LINK =
  /(?:\/browse\/|\/issues\/|\/queues\/custom\/\d+\/|\/portal\/\d+\/|[?&]selectedIssue=)([A-Z][A-Z0-9_]+-[1-9]\d*)(?![\w-])/;

// A key may lead a branch name (PAY-12-fix-totals), but not a longer code (CVE-2024-1, TLS-1.3).
const KEY_IN_TEXT =
  /(?<![\p{L}\p{N}_.+-])([A-Z][A-Z0-9_]{1,9})-[1-9]\d{0,6}(?![\p{L}\p{N}_]|-[A-Z\d]|[.:]\d)/gu;
const ANY_UUID = new RegExp(UUID, "gi");

/** Standards, algorithms, licences, models and error codes that are written like ticket keys. */
const NOT_PROJECTS = new Set(
  `AES AGPL ANSI ARM ASCII BASE BSD CAPEC CC CLAUDE COVID CP CRC CVE CWE DES ECMA ED EPL ERR ES EUC
  FIPS GB GHSA GMT GPL GPT HMAC HS HTTP IBM IEC IEEE INT IPV ISO JDK JEP JSR KOI8 LATIN LGPL LLAMA MD
  MPL NIST ORA PBKDF2 PEP PKCS PLS RFC RS RSA SHA SHA2 SHA3 SOC SSL TLS TNS UCS UTC UTF WIN WINDOWS X86
  X86_64`.split(/\s+/),
);

export const ticketKind: ClueKindDefinition<TicketClue> = {
  kind: "ticket",
  describe: ({ key }) => `ticket ${key}`,
  followedBy: () => "@faultline-mcp/jira",
  use: "offer",
  inLink(url) {
    const [, key] = KEY_IN_LINK.exec(url.pathname + url.search) ?? [];
    return key ? [{ kind: "ticket", key, host: url.host }] : [];
  },
  inText: ({ prose }) =>
    [...prose.replace(ANY_UUID, " ").matchAll(KEY_IN_TEXT)]
      .filter(([, project = ""]) => !NOT_PROJECTS.has(project))
      .map(([key]) => ({ kind: "ticket", key })),
  asWholeQuery(query) {
    const [key] = matchWhole(query, String.raw`([a-z][a-z0-9_]+-[1-9]\d*)`);
    return key ? { kind: "ticket", key: key.toUpperCase() } : undefined;
  },
};
