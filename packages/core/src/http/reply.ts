import type * as z from "zod";
import { type ErrorKind, FaultlineError } from "../errors.ts";
import { Redactor } from "../redact/redactor.ts";
import { Secrets } from "../redact/secrets.ts";
import { abbreviate } from "../text/format.ts";
import { isNestedTooDeep, isRecord, parseJson, TOO_DEEP } from "../text/json.ts";
import { code } from "../text/markdown.ts";
import { retryAfterMs } from "./retry.ts";
import type { HttpResponse } from "./transport.ts";

/** What to tell the user to do about each kind of error. */
export type Advice = Partial<Record<ErrorKind, string>>;

const KINDS: Record<number, ErrorKind> = {
  400: "invalid_input",
  401: "authentication",
  403: "denied",
  404: "not_found",
  422: "invalid_input",
  429: "rate_limited",
};

const USUAL_ADVICE: Advice = {
  authentication: "Check that the credentials are right and have not expired.",
  denied: "Check what the credentials may read.",
  rate_limited: "Try again later.",
  upstream: "Try again later, and check the service's status.",
};

/** The error for a reply that is no success. `source` names the service and its host. */
export function statusError(source: string, reply: HttpResponse, advice?: Advice): FaultlineError {
  const { status, headers } = reply;
  const kind = KINDS[status] ?? "upstream";
  const said = explanationIn(reply);
  const sentences = [
    `${source} answered ${status}${said ? `: ${code(said)}` : ""}.`,
    advice?.[kind] ?? USUAL_ADVICE[kind],
  ];
  const retry = status === 429 || status >= 500 ? { afterMs: retryAfterMs(headers) } : undefined;
  return new FaultlineError(kind, sentences.filter(Boolean).join(" "), { retry, status });
}

function explanationIn({ body }: HttpResponse): string {
  const text = body.toString("utf8", 0, 65_536);
  if (isHtml(text)) return "";
  const json = parseJson(text);
  const said = isRecord(json) ? (json.message ?? json.detail ?? json.error ?? text) : text;
  const redactor = new Redactor(new Secrets(), { byShape: true });
  const masked = redactor.text(typeof said === "string" ? said : JSON.stringify(said));
  const shown = abbreviate(masked, 500);
  // Cutting inside a word could leave the start of a credential, which no longer gets masked.
  return shown.endsWith("…") ? shown.replace(/(?<![\w+/=.%-])[\w+/=.%-]*…$/, "…") : shown;
}

function isHtml(text: string): boolean {
  return /^\s*<(?:!doctype|html|head|body)/i.test(text);
}

/** A reply's JSON, refused by name when it is a web page, cut short or nested too deep. */
export function jsonOf(source: string, { body, status }: HttpResponse): unknown {
  const text = new TextDecoder().decode(body);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const problem = isHtml(text)
      ? "a web page instead of JSON. Check the URL, and whether a login page or a proxy is in the way."
      : "JSON that is cut short or malformed. Try again.";
    throw new FaultlineError("upstream", `${source} sent ${problem}`, { status });
  }
  if (isNestedTooDeep(value)) throw new FaultlineError("upstream", `${source} sent ${TOO_DEEP}.`);
  return value;
}

function nameMissing({ input }: { input?: unknown }): string | undefined {
  return input === undefined ? "missing" : undefined;
}

/** Checks what a service sent against the fields that we rely on. */
export function parseReply<Reply>(source: string, value: unknown, schema: z.ZodType<Reply>): Reply {
  const result = schema.safeParse(value, { error: nameMissing });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join(".") || "the reply"}: ${message}`);
  throw new FaultlineError(
    "upstream",
    `${source} sent a reply of an unexpected shape (${problems.join("; ")}). Check its URL and version.`,
  );
}
