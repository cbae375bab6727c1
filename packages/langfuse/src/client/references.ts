// Ids as a person would paste them. A link is only parsed, never fetched.

import { unescape as percentDecode } from "node:querystring";
import { FaultlineError, referenceInput } from "@faultline-mcp/core";

/** Where field paths start: at an observation, or else at the trace's root. */
export interface LangfuseAddress {
  traceId: string;
  observationId?: string;
}

export const idOrLinkInput = referenceInput.min(1).describe("Id or link.");

interface LinkIds {
  traceId?: string;
  observationId?: string;
  sessionId?: string;
}

const PAGE = /\/(?:project\/[^/]+\/(traces|observations|sessions)|(trace))(?:\/([^/]+))?\/?$/;

export function parseTrace(given: string): LinkIds & { traceId: string } {
  const { traceId, observationId } = idsInLink(given) ?? { traceId: given };
  return { traceId: required(traceId, "trace"), observationId };
}

export function parseObservation(given: string): LinkIds & { observationId: string } {
  const { traceId, observationId } = idsInLink(given) ?? { observationId: given };
  return { traceId, observationId: required(observationId, "observation") };
}

export function parseSession(given: string): string {
  const { sessionId } = idsInLink(given) ?? { sessionId: given };
  return required(sessionId, "session");
}

export function traceInLink({ href }: URL): string | undefined {
  return idsInLink(href)?.traceId;
}

/** Nothing for what is not a link. A list's page names the row that is open beside it as `peek`. */
function idsInLink(given: string): LinkIds | undefined {
  if (!/^https?:\/\//i.test(given)) return undefined;
  if (!URL.canParse(given)) return {};
  const { pathname, searchParams } = new URL(given);
  const parameter = (name: string): string | undefined => searchParams.get(name) || undefined;
  const [, page, short, inPath] = PAGE.exec(pathname) ?? [];
  const id = inPath ? percentDecode(inPath) : parameter("peek");
  const observationId = parameter("observation");
  if (page === "traces" || short) return { traceId: id, observationId };
  if (page === "observations") {
    return { traceId: parameter("traceId"), observationId: observationId ?? id };
  }
  return page === "sessions" ? { sessionId: id, traceId: inPath && parameter("peek") } : {};
}

function required(id: string | undefined, what: string): string {
  if (id) return id;
  throw new FaultlineError(
    "invalid_input",
    `This link names no ${what}. Open the ${what} in Langfuse and copy that address, or give its id.`,
  );
}
