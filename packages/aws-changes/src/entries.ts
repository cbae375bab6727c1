// Joins the records that one deploy leaves in several sources into one entry.
import { formatTime } from "@faultline-mcp/core";
import { groupBy, MINUTE } from "@faultline-mcp/core/internal";
import { uniq } from "es-toolkit";
import type { Change, ChangeSource } from "./change.ts";
import { describeResource } from "./resource.ts";

/** One deploy, or one edit. */
export interface ChangeEntry {
  time: string;
  /** Of its last step, if it has several. */
  end_time?: string;
  /** How long before the time asked about it began. Negative if it came after. */
  before_ms: number;
  /** Its steps, such as `UpdateFunctionCode` and `version 42 (against version 41)`. */
  actions: string[];
  resources: string[];
  who?: string;
  difference: string[];
  commit?: string;
  /** Set when it did not simply succeed. */
  outcome?: string;
  sources: ChangeSource[];
}

interface Deploy {
  start: number;
  end: number;
  actor?: string;
  changes: Change[];
  /** It has at most one version, deployment or stack operation of each resource. */
  releases: Set<string>;
}

/** The longest pause between two steps of one deploy. */
const LONGEST_PAUSE_MS = 2 * MINUTE;
/** Requests whose parameters a comparison of versions or revisions shows better. */
const COMPARED = /^(?:UpdateFunction(?:Code|Configuration)|CreateFunction|RegisterTaskDefinition)$/;

/** Newest first. `moment` is the time that was asked about. */
export function toEntries(changes: Change[], moment: number): ChangeEntry[] {
  const deploys: Deploy[] = [];
  const byResource = new Map<string, Deploy>();
  const byActor = new Map<string | undefined, Deploy>();
  for (const change of changes.toSorted((a, b) => a.time - b.time)) {
    const { time, actor, resource, alsoChanged = [] } = change;
    const names = [resource.name, ...alsoChanged].filter(Boolean);
    const candidates = [...names.map((name) => byResource.get(name)), byActor.get(actor)];
    let deploy = candidates.find((candidate) => candidate && continues(candidate, change, moment));
    if (!deploy) {
      deploy = { start: time, end: time, changes: [], releases: new Set() };
      deploys.push(deploy);
    }
    deploy.changes.push(change);
    deploy.end = Math.max(deploy.end, change.endTime ?? time);
    deploy.actor ??= actor;
    if (change.source !== "cloudtrail") deploy.releases.add(releaseKey(change));
    for (const name of names) byResource.set(name, deploy);
    if (actor) byActor.set(actor, deploy);
  }
  return deploys.map((deploy) => toEntry(deploy, moment)).reverse();
}

function releaseKey({ source, resource }: Change): string {
  return `${source} ${describeResource(resource)}`;
}

function continues(deploy: Deploy, change: Change, moment: number): boolean {
  if (change.time > deploy.end + LONGEST_PAUSE_MS) return false;
  if (change.source !== "cloudtrail") return !deploy.releases.has(releaseKey(change));
  if (change.isByStack) return true;
  // What someone did after the trouble began, such as undoing it, must not pass for its cause.
  if (deploy.start <= moment && change.time > moment + MINUTE) return false;
  // One role may publish a version and another put it live.
  const isOfItsVersion = deploy.changes.some(
    ({ resource, version }) =>
      version && version === change.version && resource.name === change.resource.name,
  );
  return isOfItsVersion || !deploy.actor || deploy.actor === change.actor;
}

function toEntry({ start, end, changes }: Deploy, moment: number): ChangeEntry {
  const releases = changes.filter(({ source }) => source !== "cloudtrail");
  const requests = changes.filter(({ source }) => source === "cloudtrail");
  const compared = new Set(
    releases.flatMap(({ difference, resource }) => (difference.length > 0 ? resource.name : [])),
  );
  const described = [
    ...releases.filter(({ source }) => source !== "cloudformation"),
    ...requests.filter(
      ({ action, resource }) => !(COMPARED.test(action) && compared.has(resource.name)),
    ),
    ...releases.filter(({ source }) => source === "cloudformation"),
  ].filter(({ difference }) => difference.length > 0);
  const isOfSeveral = new Set(described.map(({ resource }) => resource.name)).size > 1;
  const lines = described.flatMap(({ resource: { name }, difference }) =>
    difference.map((line) => (isOfSeveral && name ? `${name}: ${line}` : line)),
  );
  const ordered = [...releases, ...requests];
  return {
    time: formatTime(start),
    end_time: end > start ? formatTime(end) : undefined,
    before_ms: moment - start,
    actions: groupBy(ordered, ({ action }) => action).map(([{ action }, ...repeats]) =>
      repeats.length > 0 ? `${action} x${repeats.length + 1}` : action,
    ),
    resources: uniq(ordered.map(({ resource }) => describeResource(resource))),
    who: requests.find(({ who }) => who)?.who,
    // A value that was set, changed and set again is listed where it was set last.
    difference: uniq(lines.reverse()).reverse(),
    commit: ordered.find(({ commit }) => commit)?.commit,
    outcome: uniq(releases.flatMap(({ outcome }) => outcome ?? [])).join("; ") || undefined,
    sources: uniq(ordered.map(({ source }) => source)),
  };
}
