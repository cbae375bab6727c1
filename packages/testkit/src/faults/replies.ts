import { isRecord } from "@faultline-mcp/core/internal";
import type { StandInReply } from "../stand-in.ts";

export const ENDLESS_TOKEN = "the-same-token-for-ever";

/** The reply with a further page promised, in the words of every service. */
export function withEndlessToken(reply: StandInReply): StandInReply {
  const { json } = reply;
  if (!isRecord(json)) return reply;
  const tokens = {
    nextToken: ENDLESS_TOKEN,
    nextPageToken: ENDLESS_TOKEN,
    next_cursor: ENDLESS_TOKEN,
    cursors: { next: ENDLESS_TOKEN },
    meta: { ...(isRecord(json.meta) && json.meta), cursor: ENDLESS_TOKEN },
    isLast: false,
  };
  return { ...reply, json: { ...json, ...tokens } };
}

/** What becomes of a field. `depth` is 0 for those of the reply itself. */
export type Loss = (value: unknown, depth: number) => unknown;

const isNested = (value: unknown): boolean => typeof value === "object" && value !== null;

export const dropped: Loss = (value, depth) => (depth === 0 && isNested(value) ? value : undefined);

export const nulled: Loss = (value) => (isNested(value) ? value : null);

export function withLoss(value: unknown, loss: Loss, spared: Set<string>, depth = 0): unknown {
  if (Array.isArray(value)) return value.map((item) => withLoss(item, loss, spared, depth));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      withLoss(spared.has(name) ? field : loss(field, depth), loss, spared, depth + 1),
    ]),
  );
}

/** The fields that a result says a reply should have had. */
export function fieldsMissedIn(text: string): string[] {
  const complaints = text.match(/unexpected shape \(.*/g)?.join() ?? "";
  return [...complaints.matchAll(/([\w.]+): (?:Invalid|missing)/g)].flatMap(([, path = ""]) =>
    path.split("."),
  );
}
