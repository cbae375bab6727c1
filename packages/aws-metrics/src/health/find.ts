import type { CloudWatchClient } from "@faultline-mcp/aws/internal";
import { type Call, code, didYouMean, FaultlineError } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import { listMetrics } from "../client/metrics.ts";
import {
  DEFINITIONS,
  nameOf,
  namesOf,
  type Resource,
  type ResourceKind,
  resourceWith,
} from "./resources.ts";

export interface Search {
  matches: Resource[];
  /** Every resource that was listed. */
  all: Resource[];
  isComplete: boolean;
}

/** The resources of some kinds that have published metrics in the last two weeks. */
export async function listResources(
  client: CloudWatchClient,
  call: Call,
  kinds: readonly ResourceKind[],
  dimensions?: Resource["dimensions"],
): Promise<Omit<Search, "matches">> {
  const listings = kinds.flatMap((kind) =>
    [DEFINITIONS[kind].listedBy].flat().map((name) => ({ kind, name })),
  );
  const lists = await Promise.all(
    listings.map(async ({ kind, name }) => {
      const { namespace } = DEFINITIONS[kind];
      const { metrics, isComplete } = await listMetrics(client, call, {
        namespace,
        name,
        dimensions,
      });
      const found = metrics.flatMap((metric) => resourceWith(metric.dimensions, [kind]) ?? []);
      return { found, isComplete };
    }),
  );
  return {
    all: uniqBy(
      lists.flatMap(({ found }) => found),
      (each) => `${each.kind} ${nameOf(each)}`,
    ),
    isComplete: lists.every(({ isComplete }) => isComplete),
  };
}

export async function findResources(
  client: CloudWatchClient,
  call: Call,
  name: string,
  kinds: readonly ResourceKind[],
): Promise<Search> {
  const listed = await listResources(client, call, kinds);
  const named = listed.all.filter((resource) => namesOf(resource).includes(name));
  // An API's own metrics cover all of its stages.
  const isCovered = (resource: Resource): boolean =>
    nameOf(resource) !== name &&
    named.some((other) => other.kind === resource.kind && nameOf(other) === name);
  return { ...listed, matches: named.filter((resource) => !isCovered(resource)) };
}

/** The one match of a search. Of several, none is picked. */
export function onlyMatch(
  { source }: CloudWatchClient,
  name: string,
  kind: ResourceKind | undefined,
  { matches, all, isComplete }: Search,
): Resource {
  const [match, ...others] = matches;
  if (match && others.length === 0) return match;
  if (match) {
    const choices = matches.slice(0, 10).map((each) => `${each.kind} ${code(nameOf(each))}`);
    throw new FaultlineError(
      "invalid_input",
      `${code(name)} names ${matches.length} resources in ${source}: ${choices.join(", ")}. Pass one as kind and resource.`,
    );
  }
  const shortNames = new Set(all.flatMap((each) => namesOf(each).slice(-1)));
  throw new FaultlineError(
    "not_found",
    `${source} lists no metrics of any ${kind ? DEFINITIONS[kind].noun : "resource"} named ${code(name)}. ` +
      (isComplete
        ? "It does not exist there, or has been idle for two weeks."
        : "Only the first 5,000 metrics of each kind were listed, so pass its ARN.") +
      (kind === "api_stage"
        ? " A REST API's metrics go by its name, not its id: pass name/stage."
        : "") +
      didYouMean(name, shortNames),
  );
}
