import { type Call, paginate } from "@faultline-mcp/core";
import * as z from "zod";
import {
  allPages,
  type Connection,
  MAX_NUMBERED_PAGE as limit,
  numberedPage,
} from "./connection.ts";
import type { Score } from "./model.ts";
import { text } from "./wire.ts";

const score: z.ZodType<Score> = z
  .object({
    id: z.string(),
    name: z.string(),
    dataType: z.string(),
    value: z.union([z.number(), z.string(), z.boolean()]).nullish(),
    stringValue: text,
    source: text,
    comment: text,
    observationId: text,
    subject: z.object({ kind: z.string(), id: text }).nullish(),
  })
  .transform(({ value = null, stringValue, subject, observationId, ...rest }) => ({
    ...rest,
    // The legacy route has a number for every type, and a category's name beside it.
    value: rest.dataType === "BOOLEAN" ? Boolean(value) : (stringValue ?? value),
    observationId: subject?.kind === "observation" ? subject.id : observationId,
  }));

const scoreList = z.object({ data: z.array(score), meta: z.object({ cursor: text }).nullish() });

export async function readScores(
  connection: Connection,
  call: Call,
  traceId: string,
): Promise<Score[]> {
  const pages = paginate("Langfuse", async (cursor) => {
    const query = { traceId, fields: "details,subject", limit, cursor };
    const { data, meta } = await connection.get(call, "/v3/scores", { query }, scoreList);
    return { data, next: meta?.cursor };
  });
  const scores: Score[] = [];
  for await (const { data } of pages) scores.push(...data);
  return scores;
}

export async function readLegacyScores(
  connection: Connection,
  call: Call,
  traceId: string,
): Promise<Score[]> {
  const list = numberedPage(score);
  return allPages((page) =>
    connection.get(call, "/v2/scores", { query: { traceId, limit, page } }, list),
  );
}
