// What a reader of an outline would otherwise get wrong.
import { code, countOf, formatNumber } from "@faultline-mcp/core";
import { buildTree, type StepNode, type Trace } from "@faultline-mcp/traces";
import { totalsOf } from "@faultline-mcp/traces/internal";
import { sumBy } from "es-toolkit";

export function caveatsOf(trace: Trace): string[] {
  const { roots, nodes } = buildTree(trace);
  const isRootless = roots.length === 1 && roots[0]?.detached === "orphan" && !trace.incomplete;
  return [
    isRootless &&
      "The top step's parent is not in Langfuse, so the outcome above is only that step's. " +
        "The parent may be in another service, or still running.",
    nestedUsage(nodes),
  ].filter((caveat) => typeof caveat === "string");
}

/** Some SDKs record an agent's usage on its span and again on its generations. */
function nestedUsage(nodes: StepNode[]): string | undefined {
  const tokensOf = ({ step }: StepNode): number => totalsOf(step).total_tokens;
  const outer = nodes.filter(
    (node) => tokensOf(node) > 0 && node.totals.total_tokens > tokensOf(node),
  );
  const [first] = outer;
  if (!first) return undefined;
  const outerTokens = sumBy(outer, tokensOf);
  const others = outer.length > 1 ? ` and ${countOf(outer.length - 1, "other step")}` : "";
  return (
    `Tokens and cost are summed over every observation, as Langfuse does. That may count some twice: ` +
    `${formatNumber(outerTokens)} tokens are on ${code(first.step.name)}${others}, above steps with usage of their own. ` +
    `Without those it is ${formatNumber(sumBy(nodes, tokensOf) - outerTokens)} tokens.`
  );
}
