import type { Mask } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { sortBy } from "es-toolkit";
import { clip } from "../payload/shrink.ts";
import { excerpt } from "../payload/tool.ts";
import type { TraceTree } from "../tree/build.ts";
import { findFailures } from "../tree/failures.ts";
import { findPause } from "../tree/pauses.ts";
import { badEnding, emptyRetrievals, stepLimitErrors, stoppedOutputs } from "./endings.ts";
import { errorSigns } from "./errors.ts";
import { findLoops, type Loop, loopSigns, rewordedLoops } from "./loops.ts";
import { SIGNS, type Sighting, type SuspiciousStep } from "./sign.ts";
import { readTranscript } from "./transcript.ts";
import { unseenIds } from "./unseen-ids.ts";

const ORDER = Object.keys(SIGNS);
const QUOTE_CHARS = 240;
const NAME_CHARS = 300;

/** Every sign in a trace, the most telling first. What is missing from a trace read in part is no sign. */
export function findSigns(
  tree: TraceTree,
  isWhole: boolean,
  loops: readonly Loop[] = findLoops(tree),
): Sighting[] {
  const transcript = readTranscript(tree);
  const failures = findFailures(tree);
  const [root] = tree.roots;
  const hasEnded = isWhole && root?.step.status === "ok" && !findPause(tree.nodes);
  const limits = stepLimitErrors(failures);
  const limited = new Set(limits.map(({ node }) => node));
  const sightings = [
    ...errorSigns(transcript, failures).filter(({ node }) => !limited.has(node)),
    ...limits,
    ...stoppedOutputs(transcript),
    ...(hasEnded ? badEnding(root, transcript) : []),
    ...emptyRetrievals(transcript),
    ...loopSigns(loops, transcript),
    ...rewordedLoops(transcript),
    ...(isWhole ? unseenIds(transcript) : []),
  ];
  return sortBy(sightings, [rank, ({ node }) => node.index]);
}

/** An error that a later try may have made good comes after what spoils the answer for certain. */
function rank({ sign, laterTry }: Sighting): number {
  const afterCertain = ORDER.indexOf("empty_answer");
  if (laterTry === "succeeded_with_other_arguments") return afterCertain + 0.1;
  return laterTry === "succeeded" ? afterCertain + 0.2 : ORDER.indexOf(sign);
}

/** One entry for each sign of each tool or step name, so that a tool that keeps failing hides no other. */
export function mergeAlike(sightings: readonly Sighting[]): { first: Sighting; count: number }[] {
  return groupBy(sightings, ({ sign, tool, node }) => `${sign} ${tool ?? node.step.name}`).map(
    (alike) => ({ first: alike[0], count: alike.length }),
  );
}

export function describeSighting(sighting: Sighting, count: number, mask: Mask): SuspiciousStep {
  const { sign, node, tool, evidence, detail, laterTry } = sighting;
  const { id, name, kind } = node.step;
  return {
    id,
    name: clip(mask(name), NAME_CHARS),
    kind,
    sign,
    tool: tool && clip(mask(tool), NAME_CHARS),
    quote: excerpt(evidence, QUOTE_CHARS, mask),
    detail,
    later_try: laterTry,
    count,
  };
}
