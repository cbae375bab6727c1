import {
  type AwsPlace,
  awsPlace,
  type Clue,
  foundIn,
  isPlace,
  parseArn,
} from "@faultline-mcp/clues";
import type { Finding, Lead } from "@faultline-mcp/core";

const LAMBDA_GROUP = "/aws/lambda/";

/** The leads of a finding. The innermost failure of a result also leads to its own error. */
export function leadsOf({ leads = [], error }: Finding, isInnermost: boolean): Lead[] {
  const focused = focus(leads).map((lead) =>
    isPlace(lead.clue)
      ? { ...lead, guess: lead.guess ?? "no run is named, so this is matched by time" }
      : lead,
  );
  if (!error || !isInnermost || leads.some(({ clue }) => clue.kind === "error")) return focused;
  return [...focused, { clue: { kind: "error", signature: error }, why: "its error" }];
}

/**
 * Sharpens leads that were found together. A bare request id gets the one function named with it,
 * and a place is dropped when one of its runs is named, as its latest failure would be a decoy.
 */
export function focus(leads: readonly Lead[]): Lead[] {
  const placed = inOneAccount(leads);
  const clues = placed.map(({ clue }) => clue);
  const paired = placed.map((lead) => ({ ...lead, clue: withPlace(lead.clue, clues) }));
  const runs = paired.filter(({ guess }) => !guess);
  return paired.filter((place) => !runs.some(({ clue }) => ranIn(clue, place.clue)));
}

/** Beside ARNs that are all of one account, a bare name is of that account too. */
function inOneAccount(leads: readonly Lead[]): readonly Lead[] {
  const places = leads.map(({ clue }) => placeOf(clue)).filter(({ account }) => account);
  const [first] = places;
  if (!first || places.some(({ account }) => account !== first.account)) return leads;
  const isOneRegion = places.every(({ region }) => region === first.region);
  const place = isOneRegion ? first : { account: first.account };
  return leads.map((lead) => ({ ...lead, clue: foundIn(place, lead.clue) }));
}

function placeOf(clue: Clue): AwsPlace {
  if (clue.kind === "execution" || clue.kind === "state_machine") {
    return awsPlace(parseArn(clue.arn) ?? {});
  }
  return "region" in clue || "account" in clue ? awsPlace(clue) : {};
}

function withPlace(clue: Clue, others: Clue[]): Clue {
  if (clue.kind !== "lambda_request" || clue.logGroup) return clue;
  if (clue.functionName) {
    const named = others.find((other) => functionOf(other) === clue.functionName);
    return named ? foundIn(placeOf(named), clue) : clue;
  }
  const functions = new Set(others.flatMap((other) => functionOf(other) ?? []));
  const groups = others.filter((other) => other.kind === "log_group");
  const place = others.find(functionOf);
  if (place && functions.size === 1) {
    return { ...clue, functionName: functionOf(place), ...placeOf(place) };
  }
  const [group] = groups;
  return group && groups.length === 1 && !place
    ? { ...clue, logGroup: group.name, ...placeOf(group) }
    : clue;
}

function functionOf(clue: Clue): string | undefined {
  if (clue.kind === "lambda_function") return clue.name;
  const isOwnGroup = clue.kind === "log_group" && clue.name.startsWith(LAMBDA_GROUP);
  return isOwnGroup ? clue.name.slice(LAMBDA_GROUP.length) : undefined;
}

function ranIn(run: Clue, place: Clue): boolean {
  if (run.kind === "execution" && place.kind === "state_machine") {
    return run.arn.startsWith(`${place.arn.replace(":stateMachine:", ":execution:")}:`);
  }
  if (run.kind !== "lambda_request" || run.account !== placeOf(place).account) return false;
  if (place.kind === "log_group" && place.name === run.logGroup) return true;
  return run.functionName !== undefined && run.functionName === functionOf(place);
}
