import { type Call, code, type IsoRange, type TimeRange } from "@faultline-mcp/core";
import { formatRange, HOUR } from "@faultline-mcp/core/internal";
import { LONGEST_WINDOW_MS } from "./client/index.ts";
import type { LangSmithOrigin } from "./environment.ts";

/** Where and when a result looked. */
export interface LangSmithWindow extends LangSmithOrigin {
  project: string;
  range: IsoRange;
}

export function lastHours({ startedAt }: Call, hours: number): TimeRange {
  return {
    start: startedAt - Math.ceil(Math.min(hours * HOUR, LONGEST_WINDOW_MS)),
    end: startedAt,
  };
}

export function describeWindow({ project, range }: LangSmithWindow): string {
  return `in project ${code(project)}, started ${formatRange(range)}`;
}
