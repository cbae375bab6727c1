import {
  type Blocks,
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
import type { Observation } from "../api/index.ts";
import { openObservation } from "../traces/calls.ts";
import type { Continuations } from "./paging.ts";
import { asText, describeCost } from "./wording.ts";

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

export function rowOf(observation: Observation, maxChars: number, mask: Mask): Row {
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
      Took: durationOf,
      Model: (row) => row.model,
      Tokens: ({ usage }) => (usage.total > 0 ? formatNumber(usage.total) : undefined),
      Cost: costOf,
      Status: statusOf,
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
        durationOf(row),
        row.model && code(row.model),
        tokens,
        costOf(row),
      ];
      const parts = { Status: statusOf(row), Input: asText(row.input), Output: asText(row.output) };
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

function durationOf({ startTime, endTime }: Row): string | undefined {
  return endTime ? formatDuration(Date.parse(endTime) - Date.parse(startTime)) : undefined;
}

function costOf({ cost, usage }: Row): string | undefined {
  return cost === 0 ? "$0" : describeCost(cost ?? 0, cost === null && usage.total > 0);
}

function statusOf({ level, statusMessage }: Row): string {
  return [level !== "DEFAULT" && level, statusMessage].filter(Boolean).join(" ");
}
