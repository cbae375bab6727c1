import { type Call, paginate, type TimeRange } from "@faultline-mcp/core";
import * as z from "zod";
import type { XrayClient } from "./service.ts";

const count = z.number().default(0);

const measured = {
  SummaryStatistics: z
    .object({
      TotalCount: count,
      /** In seconds. */
      TotalResponseTime: count,
      ErrorStatistics: z.object({ ThrottleCount: count, TotalCount: count }).optional(),
      FaultStatistics: z.object({ TotalCount: count }).optional(),
    })
    .optional(),
  ResponseTimeHistogram: z.array(z.object({ Value: count, Count: count })).default([]),
};

const graphEdge = z.object({ ReferenceId: z.number(), ...measured });

const graphNode = graphEdge.extend({
  Name: z.string().default(""),
  Type: z.string().optional(),
  AccountId: z.string().optional(),
  Edges: z.array(graphEdge).default([]),
});

const graphPage = z.object({ Services: z.array(graphNode), NextToken: z.string().optional() });

export type GraphEdge = z.infer<typeof graphEdge>;
export type GraphNode = z.infer<typeof graphNode>;

/** X-Ray refuses a range of over six hours. A `ReferenceId` holds only within one graph. */
export async function readServiceGraph(
  client: XrayClient,
  call: Call,
  { start, end }: TimeRange,
): Promise<GraphNode[]> {
  const range = { StartTime: new Date(start), EndTime: new Date(end) };
  const pages = paginate(client.source, async (NextToken) => {
    const page = await client.send(call, "GetServiceGraph", { ...range, NextToken }, graphPage);
    return { nodes: page.Services, next: page.NextToken };
  });
  const nodes: GraphNode[] = [];
  for await (const page of pages) nodes.push(...page.nodes);
  return nodes;
}
