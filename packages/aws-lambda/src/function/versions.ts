// Lambda counts calls under the name by which they came: the bare one, a version, or an alias.
import type { LambdaAlias } from "@faultline-mcp/aws/internal";
import { code, countOf } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { sumBy, uniqBy } from "es-toolkit";
import { listDimensions, readTotals } from "../client/figures.ts";
import type { Reading } from "../client/reading.ts";
import type { FunctionFigures } from "./load.ts";

export interface VersionCounts {
  version: string;
  invocations: number;
  errors: number;
}

type Route = {
  /** `pay`, `pay:42` or `pay:live`. */
  Resource: string;
  ExecutedVersion?: string;
};

const MOST_ROUTES = 40;

/** The versions that ran in the range, newest first. */
export async function readVersions(
  reading: Reading,
  FunctionName: string,
  aliases: readonly LambdaAlias[],
): Promise<VersionCounts[] | undefined> {
  const listed = await listDimensions(reading, "AWS/Lambda", "Invocations", { FunctionName });
  // The list of metrics lags by minutes, so it would miss the version that was just deployed.
  const current = aliases.flatMap(({ Name, FunctionVersion, RoutingConfig }) =>
    [FunctionVersion, ...Object.keys(RoutingConfig?.AdditionalVersionWeights ?? {})].map(
      (ExecutedVersion): Route => ({ Resource: `${FunctionName}:${Name}`, ExecutedVersion }),
    ),
  );
  const past = (listed ?? [])
    .flatMap(({ Resource, ExecutedVersion }) =>
      Resource ? { Resource, ...(ExecutedVersion && { ExecutedVersion }) } : [],
    )
    .sort((a, b) => newestFirst(versionOf(a), versionOf(b)));
  // Where the name tells the version, its total is used, so that no call is counted twice.
  const routes = uniqBy(
    [{ Resource: FunctionName }, ...current, ...past]
      .map((route) => (versionInName(route) ? { Resource: route.Resource } : route))
      .filter(versionOf),
    (route) => JSON.stringify(route),
  ).slice(0, MOST_ROUTES);
  const sums = await readTotals(
    reading,
    "AWS/Lambda",
    routes.map((route) => ({ FunctionName, ...route })),
    { invocations: "Invocations", errors: "Errors" },
  );
  if (!sums) return undefined;
  const counted = routes.map((route, index) => ({ version: versionOf(route), ...sums[index] }));
  return groupBy(counted, ({ version }) => version)
    .map((same) => ({
      version: same[0].version,
      invocations: sumBy(same, ({ invocations = 0 }) => invocations),
      errors: sumBy(same, ({ errors = 0 }) => errors),
    }))
    .filter(({ invocations }) => invocations > 0)
    .sort((a, b) => newestFirst(a.version, b.version));
}

function versionInName({ Resource }: Route): string | undefined {
  const [, qualifier = "$LATEST"] = Resource.split(":");
  return /^(?:\d+|\$LATEST)$/.test(qualifier) ? qualifier : undefined;
}

/** Empty for an alias's total, which may span versions. */
function versionOf(route: Route): string {
  return versionInName(route) ?? route.ExecutedVersion ?? "";
}

function newestFirst(a: string, b: string): number {
  return b.localeCompare(a, "en", { numeric: true });
}

/** How many errors the other versions would have had at the suspect's rate, to rule out chance. */
const TELLING_ERRORS = 5;
const TELLING_RATIO = 10;
/** So many errors cannot have stayed away by chance, or within the margin of the onset. */
const MISSED_ERRORS = 100;

/** A version that ran long before the errors rose did not bring them. */
function ranCleanAtFirst(
  version: VersionCounts,
  { errors, invocations }: FunctionFigures,
): boolean {
  const onset = Date.parse(errors.moved?.onset ?? "");
  const since = sumBy(invocations.points, ({ time, value }) =>
    Date.parse(time) >= onset ? value : 0,
  );
  return since > 0 && ((version.invocations - since) * version.errors) / since >= MISSED_ERRORS;
}

/** Says so when one version has the errors, and others ran enough to have shown them too. */
export function blameVersion(
  versions: readonly VersionCounts[],
  figures?: FunctionFigures,
): string {
  const [worst, ...others] = versions.toSorted((a, b) => b.errors - a.errors);
  // Errors under an alias whose version is unknown could be anyone's.
  if (!worst || !figures || sumBy(versions, ({ errors }) => errors) < figures.errors.sum) return "";
  if (ranCleanAtFirst(worst, figures)) return "";
  const ran = sumBy(others, ({ invocations }) => invocations);
  const failed = sumBy(others, ({ errors }) => errors);
  const expected = (ran * worst.errors) / worst.invocations;
  if (expected < Math.max(TELLING_ERRORS, TELLING_RATIO * failed)) return "";
  const how = failed === 0 ? "only" : "mostly";
  return `The errors are ${how} on version ${code(worst.version)}: other versions had ${failed || "none"} in ${countOf(ran, "invocation")}.`;
}
