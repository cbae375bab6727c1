import {
  type Blocks,
  type Call,
  type Continuation,
  cards,
  code,
  formatDuration,
  formatNumber,
  formatTime,
  type Mask,
  paragraph,
  quote,
  table,
} from "@faultline-mcp/core";
import { Shrinker } from "@faultline-mcp/traces/internal";
import { openObservation } from "../backend.ts";
import type { LangfuseApi } from "../client/api.ts";
import type { Observation, ObservationPage, ObservationQuery } from "../client/model.ts";
import { allObservations, observationKey } from "../client/whole-trace.ts";
import { asText, type Continuations, describeCost } from "./paging.ts";
import { type Scan, scan } from "./scan.ts";

const MOST_SCANNED = 20_000;

/** The newest observations that match, without content. */
export function findObservations(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  enough: number,
): Promise<Scan<Observation>> {
  const isBounded = query.minCost !== undefined || query.maxCost !== undefined;
  return scan(call, {
    noun: "observations",
    pages: api.observations(call, { ...query, pageSize: isBounded ? undefined : enough }),
    itemsOf: (page: ObservationPage) => page.observations,
    keyOf: observationKey,
    timeOf: ({ start }) => start,
    // Langfuse may count what has no price as free.
    keep: ({ cost }) => !isBounded || cost !== null,
    enough,
    most: MOST_SCANNED,
  });
}

/** Reads one page again with its content, which the pages before it did not have to carry. */
export async function withContent(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  page: Observation[],
): Promise<Observation[]> {
  if (page.length === 0) return page;
  const starts = page.map(({ start }) => start);
  const window = { start: Math.min(...starts), end: Math.max(...starts) + 1 };
  const traceIds = query.traceId ? undefined : [...new Set(page.map(({ traceId }) => traceId))];
  const pages = api.observations(call, { ...query, window, traceIds, content: "all" });
  const full = new Map((await allObservations(pages)).map((each) => [observationKey(each), each]));
  return page.map((each) => full.get(observationKey(each)) ?? each);
}

export interface LangfuseObservationRow {
  id: string;
  traceId: string;
  type: string;
  name: string;
  startTime: string;
  endTime: string | null;
  model: string | null;
  usage: { input: number; output: number; total: number };
  /** Null when it has no price. */
  cost: number | null;
  level: string;
  statusMessage?: string;
  input?: unknown;
  output?: unknown;
}

type Row = LangfuseObservationRow;

export function observationRow(observation: Observation, maxChars: number, mask: Mask): Row {
  const { id, traceId, type, name, start, end, usage, cost, level, statusMessage } = observation;
  const shrinker = new Shrinker(mask);
  return {
    ...{ id, traceId, type, name },
    startTime: formatTime(start),
    endTime: end === undefined ? null : formatTime(end),
    model: observation.model ?? null,
    ...{ usage, cost, level, statusMessage },
    input: shrinker.copy(observation.input, maxChars),
    output: shrinker.copy(observation.output, maxChars),
  };
}

export function observationTable(rows: Row[], more: Continuations<Row>): Blocks {
  return table(rows, {
    noun: "observations",
    fenced: true,
    columns: {
      Id: (row) => row.id,
      Trace: (row) => row.traceId,
      Start: (row) => row.startTime,
      Type: (row) => row.type,
      Name: (row) => row.name,
      Took: durationText,
      Model: (row) => row.model,
      Tokens: ({ usage }) => (usage.total > 0 ? formatNumber(usage.total) : undefined),
      Cost: costText,
      Status: statusText,
    },
    whole,
    maxItemChars: 500,
    ...more,
  });
}

export function observationCards(rows: Row[], more: Continuations<Row>): Blocks {
  return cards(rows, {
    noun: "observations",
    card: (row) => {
      const tokens = row.usage.total > 0 && `${formatNumber(row.usage.total)} tokens`;
      const facts = [
        row.startTime,
        durationText(row),
        row.model && code(row.model),
        tokens,
        costText(row),
      ];
      const parts = {
        Status: statusText(row),
        Input: asText(row.input),
        Output: asText(row.output),
      };
      return [
        paragraph(
          `**${row.type}** ${code(row.name)} (${row.id}) in trace ${row.traceId}: ` +
            `${facts.filter(Boolean).join(", ")}.`,
        ),
        Object.entries(parts).map(
          ([label, text]) => text && quote(`${label}: ${text}`, { whole: whole(row) }),
        ),
      ];
    },
    whole,
    ...more,
  });
}

function whole({ id, traceId }: Row): Continuation {
  return openObservation(traceId, id);
}

function durationText({ startTime, endTime }: Row): string | undefined {
  return endTime ? formatDuration(Date.parse(endTime) - Date.parse(startTime)) : undefined;
}

function costText({ cost, usage }: Row): string | undefined {
  return cost === 0 ? "$0" : describeCost(cost ?? 0, cost === null && usage.total > 0);
}

function statusText({ level, statusMessage }: Row): string {
  return [level !== "DEFAULT" && level, statusMessage].filter(Boolean).join(" ");
}
