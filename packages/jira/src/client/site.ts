import { findClues } from "@faultline-mcp/clues";
import { abbreviate, code, FaultlineError } from "@faultline-mcp/core";

export type Deployment = "cloud" | "cloud-scoped" | "data-center";

/** A site, and the credentials to try on it. */
export interface Access {
  site: string;
  token: string;
  /** `email:token` in base64, when there is an e-mail address or a user name. */
  basic?: string;
  gateway?: string;
}

/** Where Jira's own pages start. What comes before is the context path. */
const FIRST_PAGE_SEGMENT =
  /\/(?:jira\/(?:software|core|polaris|servicedesk\/projects|your-work|for-you)|browse|secure|projects|issues|rest|plugins|servicedesk|\w+\.jspa?)(?:\/.*)?$/;
const TICKET_PAGE = /\/browse\/.*$/;
const KEY = /^[A-Z][A-Z0-9_]*-[1-9]\d*$/;
const LONGEST_LINK = 8000;

export function isAtlassianHost({ hostname }: URL): boolean {
  return hostname.endsWith(".atlassian.net");
}

function toUrl(text: string): URL | undefined {
  const address = text.includes("://") ? text : `https://${text}`;
  if (address.length > LONGEST_LINK || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return /^https?:$/.test(url.protocol) ? url : undefined;
}

/** The site behind a host, a URL or a link to any of its pages, without a trailing slash. */
export function siteOf(text: string): string | undefined {
  const url = toUrl(text.trim());
  if (!url) return undefined;
  if (isAtlassianHost(url)) return url.origin;
  // A context path may itself be named like a page, as in /issues/browse/PAY-1.
  const page = TICKET_PAGE.test(url.pathname) ? TICKET_PAGE : FIRST_PAGE_SEGMENT;
  return url.origin + url.pathname.replace(page, "").replace(/(?<!\/)\/+$/, "");
}

/** The key in a ticket's key or link. The link is never fetched, and must be one of `site`. */
export function parseTicketKey(given: string, site: string): string {
  const text = given.trim();
  if (KEY.test(text.toUpperCase())) return text.toUpperCase();
  const url = toUrl(text);
  const key = url && keyInLink(url);
  if (!url || !key) {
    throw new FaultlineError(
      "invalid_input",
      `${code(abbreviate(text, 200))} is neither a ticket key, such as PAY-123, nor a link to a ticket.`,
    );
  }
  // A clue names its host, but no context path.
  if (text === `${toUrl(site)?.host}/browse/${key}`) return key;
  const linked = siteOf(url.href) ?? url.origin;
  if (withoutScheme(linked) === withoutScheme(site)) return key;
  throw new FaultlineError(
    "invalid_input",
    `This link is to ${linked}, but the configured Jira is ${site}, where ${key} may be another ticket. ` +
      "If both are the same Jira, give the key alone.",
  );
}

function keyInLink({ origin, pathname, search }: URL): string | undefined {
  const page = (pathname + search).replace(/\b[a-z]\w*-\d+/gi, (key) => key.toUpperCase());
  return findClues(origin + page).find((clue) => clue.kind === "ticket")?.key;
}

function withoutScheme(site: string): string {
  return site.replace(/^https?:/, "");
}
