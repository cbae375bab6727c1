import { percentDecode, trimEndOf, untilUnpaired } from "./text.ts";

export const LINK = /(?<![a-z\d])https?:\/\/[^\s<>"`|\\\]]+/gi;

/** Host names have at most 253 characters, and parsing a far longer one is slow. */
const PLAUSIBLE_HOST = /^https?:\/\/[^/?#]{1,400}(?:[/?#]|$)/i;

/** The page of Safe Links, Google, Slack, Barracuda or a login, which only passes a visitor on. */
const REDIRECT_PAGE = /^[^?]*\/(?:url|link|login|redirect|[\w-]{0,20}safelinks\.html)?\?/i;
const TARGET_IN_QUERY = /[?&](?:url|u|q|a|continue)=(https?(?::|%3A)[^&]+)/i;
const CISCO_TARGET = /^https?:\/\/secure-web\.cisco\.com\/[^/]+\/(https?%3A.+)/i;
const PROOFPOINT_HOST = /^https?:\/\/urldefense\.(?:com|us|proofpoint\.com)\//;
const PROOFPOINT_V2 = /\/v2\/url\?u=([^&]+)/;
const PROOFPOINT_V3 = /^https?:\/\/[^/]+\/v3\/__(.{1,8000}?)__;([\w-]*)!/;
const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/** A forwarded mail's link has been rewritten by each gateway on its way. */
const MAX_REDIRECTS = 5;

/** Where the links in a text lead. Nothing is fetched, and a link that was cut short is left out. */
export function linksIn(text: string): string[] {
  return (text.match(LINK) ?? []).flatMap((written) => {
    let link = trimEndOf(untilUnpaired(written), ".,;:!?}'*");
    for (let count = 0; count < MAX_REDIRECTS; count++) link = targetOf(link) ?? link;
    return PLAUSIBLE_HOST.test(link) && !link.includes("…") && URL.canParse(link) ? link : [];
  });
}

function targetOf(link: string): string | undefined {
  if (PROOFPOINT_HOST.test(link)) {
    const target = proofpointTargetOf(link);
    if (target) return target;
  }
  // An AWS sign-in link has a `destination` too, but is kept for the account that it names.
  const [address = "", ...fragment] = link.split("#");
  const [, escaped] =
    (REDIRECT_PAGE.test(address) ? TARGET_IN_QUERY : CISCO_TARGET).exec(address) ?? [];
  return escaped && [percentDecode(escaped), ...fragment].join("#");
}

function proofpointTargetOf(link: string): string | undefined {
  const [, escaped] = PROOFPOINT_V2.exec(link) ?? [];
  if (escaped) return percentDecode(escaped.replaceAll("-", "%").replaceAll("_", "/"));
  const [, starred, encoded = ""] = PROOFPOINT_V3.exec(link) ?? [];
  // A `*` stands for the next character of a list at the end, and `**A` for two, `**B` for three.
  const replaced = [...Buffer.from(encoded, "base64url").toString()];
  return starred
    ?.replace(/^(https?:\/)(?!\/)/, "$1/")
    .replace(/\*(?:\*([\w-]))?/g, (_, run?: string) =>
      replaced.splice(0, run ? BASE64_DIGITS.indexOf(run) + 2 : 1).join(""),
    );
}
