import type { CloudWatchClient } from "@faultline-mcp/aws/internal";
import { attempt, type Call, code, didYouMean, FaultlineError } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { Apis } from "../client/apis.ts";
import { listMetrics } from "../client/metrics.ts";
import {
  DEFINITIONS,
  nameOf,
  namesOf,
  RESOURCE_KINDS,
  type Resource,
  type ResourceKind,
  resourceWith,
} from "./resources.ts";

const API_ID = /^([a-z\d]{10})(\/.+)?$/;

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
  return matching(await listResources(client, call, kinds), name);
}

/** The resource that a name stands for. A REST API's id stands for the name that its metrics have. */
export async function findResource(
  client: CloudWatchClient,
  call: Call,
  { name, kind }: { name: string; kind?: ResourceKind },
  { listRest }: Apis,
): Promise<Resource> {
  const [, id, stage = ""] = ((kind ?? "api_stage") === "api_stage" && API_ID.exec(name)) || [];
  const [search, early] = await Promise.all([
    findResources(client, call, name, kind ? [kind] : RESOURCE_KINDS),
    id && kind ? attempt(listRest) : undefined,
  ]);
  if (!id || search.matches.length > 0) return onlyMatch(client, name, kind, search);
  const apis = early ?? (await attempt(listRest));
  if (!apis.ok && kind) {
    const advice = `No HTTP API's metrics have the id ${code(id)}, and a REST API's go by its name: pass name/stage.`;
    throw toError({ ...apis.failure, message: `${advice} ${apis.failure.message}` });
  }
  const api = apis.ok ? apis.value.find((each) => each.id === id) : undefined;
  if (!api) return onlyMatch(client, name, kind, search);
  const stages = { ...search, all: search.all.filter((each) => each.kind === "api_stage") };
  return onlyMatch(client, api.name + stage, "api_stage", matching(stages, api.name + stage));
}

function matching(listed: Omit<Search, "matches">, name: string): Search {
  const named = listed.all.filter((resource) => namesOf(resource).includes(name));
  // An API's own metrics cover all of its stages.
  const isCovered = (resource: Resource): boolean =>
    nameOf(resource) !== name &&
    named.some((other) => other.kind === resource.kind && nameOf(other) === name);
  return { ...listed, matches: named.filter((resource) => !isCovered(resource)) };
}

/** The one match of a search. Of several, none is picked. */
function onlyMatch(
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
      didYouMean(name, shortNames),
  );
}
