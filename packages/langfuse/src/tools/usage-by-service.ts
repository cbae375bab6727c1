import {
  code,
  defineTool,
  formatNumber,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { readSlices, type Slice, sharesByKey } from "../metrics/usage.ts";
import { usageColumns } from "../reports/format.ts";
import {
  breakdownRows,
  describeCostliest,
  type LangfuseBreakdownRow,
  type LangfuseTotals,
  readSpend,
  renderCut,
  renderTotals,
  renderUnattributed,
  reportScope,
  reportTotals,
  suggestTopTraces,
  unattributedIn,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

export interface LangfuseServiceUsage extends LangfuseBreakdownRow {
  /** Traces with several service tags have a row of their own, such as `api + worker`. */
  service: string;
  totalCost: number | null;
  totalTokens: number;
  traceCount: number;
}

export interface LangfuseUsageByService extends LangfuseTotals {
  serviceTagKey: string;
  services: LangfuseServiceUsage[];
  /** The keys of all `key:value` tags in the window. */
  tag_keys: string[];
  /** The part of the row for the rest that could not be matched to its trace. */
  unattributed_cost?: number;
  is_cut: boolean;
}

const NAMED_KEYS = 10;

export const usageByService = defineTool({
  name: "usage_by_service",
  description:
    "Langfuse: cost, tokens and traces by service, from trace tags such as service:api. Use it to split cost by any key:value tag.",
  effect: "read",
  input: {
    ...windowInput,
    serviceTagKey: z.string().default("service"),
    limit: limitArgument({ byDefault: 20, max: 1000 }),
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseUsageByService> {
    const { serviceTagKey, limit } = args;
    const scope = reportScope(context, args);
    const [spend, tagged] = await context.service.metrics.read(context, (reader) =>
      Promise.all([
        readSpend(reader, scope),
        readSlices(reader, scope, { by: ["tags"], withTraces: "only" }),
      ]),
    );
    const shares = sharesByKey(tagged.slices, (slice) => serviceOf(slice, serviceTagKey));
    const total = { ...spend.total, traces: tagged.total.traces };
    const isPartial = context.service.metrics.gaps(context).incomplete !== undefined;
    const services = breakdownRows(shares, { total, limit, none: "(no tag)", isPartial }).map(
      (line) => ({
        service: line.label,
        totalCost: line.cost,
        totalTokens: line.tokens,
        traceCount: line.traces,
        percentage: line.percentage,
        kind: line.kind,
      }),
    );
    const keys = tagged.slices.flatMap(tagsOf).flatMap((tag) => /^[^:]+(?=:)/.exec(tag) ?? []);
    const tag_keys = [...new Set(keys)].sort();
    return {
      ...(await reportTotals(context, scope, spend)),
      serviceTagKey,
      services,
      tag_keys,
      unattributed_cost: tagged.isCut ? undefined : unattributedIn(total, shares),
      is_cut: tagged.isCut,
    };
  },

  render(usage) {
    const [top] = usage.services;
    return [
      renderTotals(usage, top && describeCostliest(top.service, top)),
      top?.kind && !usage.incomplete && paragraph(describeUntagged(usage)),
      table(usage.services, {
        noun: "services",
        columns: {
          Service: ({ service }) => service,
          ...usageColumns,
          Traces: ({ traceCount }) => formatNumber(traceCount),
        },
      }),
      renderUnattributed(usage.unattributed_cost, "service"),
      renderCut(usage.is_cut, "service"),
    ];
  },

  evidence: (report) => ({ calls: suggestTopTraces(report) }),
  found: ({ services }) => services,
});

function tagsOf({ labels: { tags } }: Slice): string[] {
  return Array.isArray(tags) ? tags : [];
}

function serviceOf(slice: Slice, key: string): string | null {
  const prefix = key.endsWith(":") ? key : `${key}:`;
  const services = tagsOf(slice)
    .filter((tag) => tag.startsWith(prefix) && tag !== prefix)
    .map((tag) => tag.slice(prefix.length));
  return [...new Set(services)].join(" + ") || null;
}

function describeUntagged({ serviceTagKey, tag_keys }: LangfuseUsageByService): string {
  const keys = tag_keys.slice(0, NAMED_KEYS).map((key) => code(key));
  const hint = keys.length > 0 ? ` Keys that serviceTagKey can take: ${keys.join(", ")}.` : "";
  return `Found no tag with the key ${code(serviceTagKey)}.${hint}`;
}
