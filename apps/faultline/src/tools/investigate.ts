import { describeClue } from "@faultline-mcp/clues";
import {
  abbreviate,
  defineTool,
  FaultlineError,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { messageOf, type Toolbox } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { conclude } from "../investigate/conclude.ts";
import { explore } from "../investigate/explore.ts";
import { readQuery } from "../investigate/query.ts";
import { renderInvestigation } from "../investigate/render.ts";
import type { Investigation } from "../investigate/report.ts";
import { Sources } from "../investigate/sources.ts";

export const investigate = defineTool({
  name: "investigate",
  description:
    "Faultline: start here with any failure. Follows a symptom or clue through every configured service, and returns the cause, since when, how much failed, what changed, and past fixes. It only reads, and runs no billed log query.",
  effect: "read",
  pasted: ["clue"],
  input: {
    clue: z
      .string()
      .min(1)
      .describe(
        'An alarm, a name, a ticket key, an ARN, a link, a request or trace id, a pasted alert or stack trace, or words: "search is slow since 9am", "what is broken?".',
      ),
    profile: z.string().optional().describe("AWS profile."),
    start_time: z
      .string()
      .optional()
      .describe("How far back to search logs when the clue has no time: ISO 8601, or an age."),
  },

  async run({ clue, ...given }, context: ToolContext<Toolbox>): Promise<Investigation> {
    const { service: toolbox, log } = context;
    // Masked first: parts of it go to other services as search terms.
    const text = context.mask(clue).trim();
    if (!text) throw new FaultlineError("invalid_input", "investigate: clue is blank.");
    const sources = new Sources(toolbox, given);
    const query = await readQuery(text, sources, context);
    const atFirst = query.current();
    log("agent_execution_start", { query: atFirst.text, query_kind: atFirst.kind });
    try {
      const walk = await explore(query, sources, context, ({ step, source }, number) =>
        log("reasoning_step", {
          step: number,
          thought: `Follow ${abbreviate(describeClue(step.clue), 200)}: ${step.edge.why}`,
          action: source.call.tool,
        }),
      );
      const report = conclude(query.current(), walk, sources);
      log("agent_execution_finish", { success: true, error: null, verdict: report.verdict });
      return report;
    } catch (error) {
      log("agent_execution_finish", { success: false, error: messageOf(error) });
      throw error;
    }
  },

  render: renderInvestigation,
  routeCalls,
  maxTextChars: 5999,
  omitFromResult: ["page_only"],
  evidence: ({ next_calls }) => ({ calls: next_calls }),
  found: ({ chain, past_fixes, similar_tickets }) => [...chain, ...past_fixes, ...similar_tickets],
});

function routeCalls(report: Investigation, route: (call: ToolCall) => ToolCall): Investigation {
  const routed = <Item extends { call?: ToolCall }>(item: Item): Item =>
    item.call ? { ...item, call: route(item.call) } : item;
  return {
    ...report,
    candidates: report.candidates?.map(routed),
    unchecked: report.unchecked.map(routed),
    next_calls: report.next_calls.map(route),
  };
}
