// Asks each source about a resource or the account. One that fails costs only its own part.
import type { AwsTarget } from "@faultline-mcp/aws";
import { arnIn, parseArn } from "@faultline-mcp/clues";
import { attempt, type Failure } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import { partition, sortBy, uniq, uniqBy } from "es-toolkit";
import type { Change } from "./change.ts";
import { cloudTrail, type TrailClient } from "./client/services.ts";
import type { TrailEvent } from "./client/trail-event.ts";
import { describeResource, isSameResource, type Resource, resourceOfArn } from "./resource.ts";
import { readServices } from "./sources/ecs.ts";
import { readFunction } from "./sources/lambda.ts";
import { findPolicyEdits } from "./sources/policies.ts";
import { editsTrigger, readTriggers, relatedEdits } from "./sources/related.ts";
import { readRestApis } from "./sources/rest-api.ts";
import type { History, Search } from "./sources/source.ts";
import { readStack, readStackOf } from "./sources/stacks.ts";
import { readStateMachine } from "./sources/state-machine.ts";
import { addEventsOf, readWrites, type TrailReading, type TrailSearch } from "./sources/trail.ts";

export interface Unread {
  source: string;
  failure: Failure;
}

export interface Gathered {
  target: AwsTarget;
  /** CloudTrail's events on what was asked about, whatever their effect. */
  events: TrailEvent[];
  histories: History[];
  stackChanges: Change[];
  roles: Resource[];
  /** Managed policies that were edited, where IAM did not say whether the roles have them. */
  editedPolicies: string[];
  completeFrom?: number;
  /** How many more changed resources have a history than were compared. */
  notCompared: number;
  unread: Unread[];
}

interface Reader {
  source: string;
  /** The names that the service accepts. */
  name: RegExp;
  read(search: Search, resource: Resource): Promise<History[]>;
}

const READERS: Record<string, Reader> = {
  lambda: { source: "Lambda versions and aliases", name: /^[\w-]{1,64}$/, read: readFunction },
  ecs: { source: "ECS deployments", name: /^(?:[\w-]{1,255}\/)?[\w-]{1,255}$/, read: readServices },
  states: { source: "the state machine's role", name: /./, read: readStateMachine },
  cloudformation: { source: "CloudFormation", name: /^[a-z][a-z\d-]*$/i, read: readStack },
};

/** Of the resources that changed in an account, so many of the newest are compared. */
const MOST_COMPARED = 8;

/** Each costs two of CloudTrail's slow lookups. */
const MOST_RULES = 2;

/** Where each partition records IAM's events. */
const IAM_REGIONS: Record<string, string> = {
  aws: "us-east-1",
  "aws-cn": "cn-north-1",
  "aws-us-gov": "us-gov-west-1",
};

export async function gatherForResource(search: TrailSearch, asked: Resource): Promise<Gathered> {
  const { aws, call, target } = search;
  const trail = await aws.clientFor(cloudTrail, call, target, [asked]);
  const unread: Unread[] = [];
  const reading = readWrites(search, trail);
  const [writes, histories] = await Promise.all([reading, readHistories(search, asked, unread)]);
  const isSeen = writes.events.some(({ subjects }) =>
    subjects.some((subject) => isSameResource(asked, subject)),
  );
  // A name that nothing else knows may be a REST API's, which CloudTrail knows by its id.
  const mayBeApi = !asked.arn && (asked.service ?? "apigateway") === "apigateway";
  if (mayBeApi && histories.length === 0 && !isSeen) {
    const apis = await attempt(() => readRestApis(search, asked));
    if (apis.ok) histories.push(...apis.value);
    else if (asked.service) unread.push({ source: "the REST API's id", failure: apis.failure });
  }
  const known = histories.map((one) => one.resource);
  // A bare name also stands for a queue, a table or a role that has it.
  const resources = asked.service && known.length > 0 ? known : [asked];
  const roles = uniq(histories.flatMap((one) => one.roles)).flatMap(
    (arn) => resourceOfArn(arn) ?? [],
  );
  const inIam = [...roles, ...((asked.service ?? "iam") === "iam" ? [asked] : [])];
  const inStacks = (known.length > 0 ? known : [asked]).filter(
    ({ service }) => service !== "cloudformation",
  );
  const [{ triggers, ...regional }, iam, stackChanges] = await Promise.all([
    readRegional(search, trail, writes, [...inStacks, ...resources], histories, unread),
    inIam.length > 0 && !writes.failure ? readIam(search, trail, writes, inIam) : { events: [] },
    attempt(() => Promise.all(inStacks.map((resource) => readStackOf(search, resource, roles)))),
  ]);
  if (!stackChanges.ok) unread.push({ source: "CloudFormation", failure: stackChanges.failure });
  const { region, profile } = trail.target;
  const policies = await findPolicyEdits(
    { ...search, target: { region, profile } },
    iam.events,
    asked.service === "iam" && !asked.arn?.match(/:(?:policy|user|group)\//) ? [asked] : roles,
  );
  if (policies.failure) unread.push({ source: "the roles' policies", failure: policies.failure });
  const { events, ...coverage } = combine([regional, iam], unread);
  const stacks = stackChanges.ok ? stackChanges.value.flat() : [];
  if (writes.failure) {
    // The wrong account must not answer, and with nothing read there is no result.
    const isEmpty = histories.length + stacks.length + events.length === 0;
    if (isEmpty || writes.failure.kind === "not_configured") throw toError(writes.failure);
  }
  const wanted = [...resources, ...known, ...roles];
  const isWanted = ({ id, subjects }: TrailEvent): boolean =>
    policies.events.some((edit) => edit.id === id) ||
    subjects.some((subject) => wanted.some((one) => isSameResource(one, subject)));
  const [own, others] = partition(events, isWanted);
  const related = relatedEdits(others, asked, histories, triggers);
  return {
    ...coverage,
    target: { account: histories[0]?.resource.account, ...trail.target },
    events: sortBy([...own, ...related], [({ change }) => -change.time]),
    histories,
    stackChanges: stacks,
    roles,
    editedPolicies: policies.untied,
    notCompared: 0,
  };
}

export async function gatherForAccount(search: TrailSearch): Promise<Gathered> {
  const trail = await search.aws.client(cloudTrail, search.target);
  const writes = await readWrites(search, trail);
  if (writes.failure && writes.events.length === 0) {
    const advice = "With a resource, Lambda, ECS and CloudFormation can answer without it.";
    throw toError({ ...writes.failure, message: `${writes.failure.message} ${advice}` });
  }
  const changed = writes.events
    .flatMap(({ effect, change }) => (effect === "change" ? change.resource : []))
    .filter(
      ({ service, cluster }) => cluster || service === "lambda" || service === "cloudformation",
    );
  const comparable = uniqBy(changed, describeResource);
  const unread: Unread[] = [];
  const [iam, histories] = await Promise.all([
    readIam(search, trail, writes, []),
    Promise.all(
      comparable.slice(0, MOST_COMPARED).map((one) => readHistories(search, one, unread)),
    ),
  ]);
  return {
    ...combine([writes, iam], unread),
    target: trail.target,
    histories: histories.flat(),
    stackChanges: [],
    roles: [],
    editedPolicies: [],
    notCompared: Math.max(0, comparable.length - MOST_COMPARED),
  };
}

/** From each service that may have the resource. Adds to `unread` those that could not say. */
async function readHistories(
  search: Search,
  asked: Resource,
  unread: Unread[],
): Promise<History[]> {
  const readers = Object.entries(READERS).filter(
    ([service, { name }]) => (asked.service ?? service) === service && name.test(asked.name),
  );
  const all = await Promise.all(
    readers.map(async ([, { source, read }]) => {
      const reading = await attempt(() => read(search, asked));
      const failures = reading.ok
        ? reading.value.flatMap((one) => one.failure ?? [])
        : [reading.failure];
      // What has been deleted is still in CloudTrail.
      unread.push(
        ...failures.flatMap((failure) => (failure.kind === "not_found" ? [] : { source, failure })),
      );
      return reading.ok ? reading.value : [];
    }),
  );
  return all.flat();
}

/** Adds the events of the resources and their rules. Triggers are read only if one may have changed. */
async function readRegional(
  search: TrailSearch,
  trail: TrailClient,
  writes: TrailReading,
  resources: Resource[],
  histories: History[],
  unread: Unread[],
): Promise<TrailReading & { triggers: Resource[] }> {
  const mayHaveChanged = writes.completeFrom !== undefined || writes.events.some(editsTrigger);
  const { triggers, failure } = await readTriggers(search, mayHaveChanged ? histories : []);
  if (failure) unread.push({ source: "the function's triggers", failure });
  const rules = triggers.filter(({ service }) => service === "events").slice(0, MOST_RULES);
  const all = uniqBy([...resources, ...rules], ({ name, arn }) => arn ?? name);
  return { ...(await addEventsOf(search, trail, writes, all)), triggers };
}

/** IAM's events, which are all in one region. `writes` are those of the call's own region. */
async function readIam(
  search: TrailSearch,
  trail: TrailClient,
  writes: TrailReading,
  roles: Resource[],
): Promise<TrailReading> {
  const { target } = trail;
  const partition = parseArn(arnIn({ ...target, account: "0" }, "iam", "root") ?? "")?.partition;
  const region = IAM_REGIONS[partition ?? ""] ?? target.region;
  if (region === target.region) return addEventsOf(search, trail, writes, roles);
  const global = await search.aws.client(cloudTrail, { region, profile: target.profile });
  const reading = await addEventsOf(search, global, await readWrites(search, global), roles);
  const events = reading.events.filter(({ change }) => change.resource.service === "iam");
  return { ...reading, events };
}

function combine(
  readings: TrailReading[],
  unread: Unread[],
): Pick<Gathered, "events" | "completeFrom" | "unread"> {
  const cuts = readings.flatMap(({ completeFrom }) => completeFrom ?? []);
  const failed = readings.flatMap(({ failure }) =>
    failure ? { source: "CloudTrail", failure } : [],
  );
  return {
    events: uniqBy(
      readings.flatMap(({ events }) => events),
      ({ id }) => id,
    ),
    completeFrom: cuts.length > 0 ? Math.max(...cuts) : undefined,
    unread: uniqBy([...failed, ...unread], ({ source }) => source).sort((a, b) =>
      a.source.localeCompare(b.source),
    ),
  };
}
