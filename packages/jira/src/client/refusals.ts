import { FaultlineError, type HttpResponse } from "@faultline-mcp/core";
import { isErrorOfKind, parseJson, statusError } from "@faultline-mcp/core/internal";
import * as z from "zod";

const CHECK_TOKEN =
  "The token is wrong, revoked or expired: create a new one and set --jira-token (or JIRA_API_TOKEN). " +
  "On Jira Cloud, --jira-email must be its owner's.";
const CAPTCHA = "Jira wants a CAPTCHA solved: log in once in a browser.";
const SCOPES = "Create a token with the scopes read:jira-work and read:jira-user.";
const LOGIN_PAGE = /\b(?:log[io]n|log-in|sign[-_]?in|sso|saml2?|oauth2?|authorize)\b/i;
const ADVICE = { authentication: CHECK_TOKEN };

const complaintsSchema = z.object({
  errorMessages: z.array(z.string()).catch([]),
  errors: z.record(z.string(), z.string()).catch({}),
});

/** Throws what a reply to a request with credentials means, where its status alone misleads. */
export function inspectReply(source: string, reply: HttpResponse): void {
  const { status, headers, body } = reply;
  if (status === 401 && body.includes("scope does not match")) {
    throw new FaultlineError("denied", `${source} says the token lacks a scope. ${SCOPES}`, {
      status,
    });
  }
  const reason = headers["x-seraph-loginreason"] ?? "";
  if (reason.includes("AUTHENTICATION_DENIED")) {
    throw notLoggedIn(`${source} denied the login. ${CAPTCHA} If it does not: `);
  }
  // Jira serves a dead token as an anonymous visitor: 200, and nothing found.
  const isAnonymous = headers["x-ausername"] === "anonymous" && status < 429;
  if (reason.includes("AUTHENTICATED_FAILED") || isAnonymous) {
    throw notLoggedIn(`${source} did not accept the credentials. `);
  }
  if (status >= 300 && status < 400 && leadsToLogin(headers.location)) throw loginPage(source);
  if (status >= 400) throw statusError(source, withErrorMessages(reply), ADVICE);
}

export function isMissingScope(error: unknown): boolean {
  return isErrorOfKind(error, "denied") && error.status === 401;
}

export function isWebPage({ body }: HttpResponse): boolean {
  return /^\s*<(?:!doctype html|html|head|body|!--)/i.test(body.toString("utf8", 0, 4096));
}

export function loginPage(source: string): FaultlineError {
  return notLoggedIn(
    `${source} answered with a login page. Check --jira-host, and whether single sign-on is in the way. Otherwise: `,
  );
}

function notLoggedIn(what: string): FaultlineError {
  return new FaultlineError("authentication", what + CHECK_TOKEN);
}

function leadsToLogin(location = ""): boolean {
  const [address = ""] = location.split("?", 1);
  // An attachment may well be named login.log.
  return LOGIN_PAGE.test(address) && !/\/(?:attachments?|file)\//.test(address);
}

/** Puts Jira's own sentences where core looks for an explanation. */
function withErrorMessages(reply: HttpResponse): HttpResponse {
  const { data } = complaintsSchema.safeParse(parseJson(reply.body.toString("utf8", 0, 65_536)));
  const byField = Object.entries(data?.errors ?? {}).map(([field, said]) => `${field}: ${said}`);
  const message = [...(data?.errorMessages ?? []), ...byField].join(" ");
  return message ? { ...reply, body: Buffer.from(JSON.stringify({ message })) } : reply;
}
