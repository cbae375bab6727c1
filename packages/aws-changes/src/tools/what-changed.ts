import { type Aws, targetInput } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  defineTool,
  formatTime,
  type IncidentWindow,
  parseTime,
  referenceInput,
  type TimeRange,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  DAY,
  HOUR,
  limitArgument,
  MINUTE,
  offsetArgument,
  resolveWindow,
  takePage,
  toIsoRange,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Change } from "../change.ts";
import type { TrailPages } from "../client/trail-pages.ts";
import { toEntries } from "../entries.ts";
import { type Gathered, gatherForAccount, gatherForResource } from "../gather.ts";
import { type ChangeReport, evidenceInReport, renderReport } from "../report.ts";
import { describeResource, parseResource, resourceOfClue } from "../resource.ts";

const BEFORE_MS = 3 * HOUR;
const AFTER_MS = 15 * MINUTE;
/** CloudTrail's delay is about 5 minutes, without a guarantee. */
const LONGEST_DELAY_MS = 15 * MINUTE;
const KEPT_MS = 90 * DAY;
/** CloudTrail gives 100 events a second. A resource's earlier events can be looked up by name. */
const DEFAULT_EVENTS = { resource: 200, account: 1000 };

export const whatChanged = defineTool({
  name: "what_changed",
  description:
    "AWS: deploys and edits of a resource or the account around a time: who, the difference, the commit.",
  effect: "read",
  input: {
    resource: referenceInput.optional().describe("Name, ARN or link. Default: the account."),
    service: z.string().optional().describe("Of a bare name, e.g. lambda."),
    time: z.string().optional().describe("When the trouble began."),
    start_time: z.string().optional(),
    end_time: z.string().optional(),
    max_events: z.int().min(50).max(10_000).optional(),
    limit: limitArgument({ byDefault: 10, max: 200 }),
    offset: offsetArgument(),
    ...targetInput,
  },
  follows: {
    lambda_function: follow,
    ecs_service: follow,
    state_machine: follow,
    queue: follow,
    load_balancer: follow,
    target_group: follow,
    api_stage: follow,
    dynamodb_table: follow,
    rds_instance: follow,
    name: follow,
  },
  findsChanges: true,

  async run(
    args,
    context: ToolContext<{ aws: Aws; trailPages: TrailPages }>,
  ): Promise<ChangeReport> {
    const now = context.startedAt;
    const asked = args.resource ? parseResource(args.resource, args.service) : undefined;
    const time = args.time ? parseTime(args.time, now, "time") : undefined;
    const supplied =
      time === undefined
        ? undefined
        : { start: time - BEFORE_MS, end: Math.min(now, time + AFTER_MS) };
    const range = resolveWindow(context, args, { defaultSpanMs: BEFORE_MS, supplied });
    const search = {
      ...context.service,
      call: context,
      target: { region: args.region, profile: args.profile },
      range,
      maxEvents: args.max_events ?? DEFAULT_EVENTS[asked ? "resource" : "account"],
    };
    const found = await (asked ? gatherForResource(search, asked) : gatherForAccount(search));
    const moment = time ?? range.end;
    const entries = toEntries(changesIn(found, range), moment);
    const { items, next_offset } = takePage(entries, args);
    const count = (effect: string): number =>
      found.events.filter((one) => one.effect === effect).length;
    return {
      ...found.target,
      resource: asked && describeResource(asked),
      is_known: !asked || found.histories.length + found.events.length + entries.length > 0,
      roles: found.roles.map(({ name }) => name),
      aliases: asked ? found.histories.flatMap(({ aliases = [] }) => aliases) : [],
      range: toIsoRange(range),
      time: formatTime(moment),
      total: entries.length,
      changes: items,
      next_offset,
      left_out: { routine: count("routine"), refused: count("refused") },
      edited_policies: found.editedPolicies,
      complete_from: found.completeFrom === undefined ? undefined : formatTime(found.completeFrom),
      not_compared: found.notCompared,
      is_recent: range.end > now - LONGEST_DELAY_MS,
      is_expired: range.start < now - KEPT_MS,
      unread: found.unread,
    };
  },

  render: renderReport,
  found: ({ changes }) => changes,
  evidence: (report) => notingProfile(report, evidenceInReport(report)),
});

function follow(
  clue: Clue,
  { start, end, onset }: IncidentWindow,
): Record<string, string | undefined> | undefined {
  const resource = resourceOfClue(clue);
  if (!resource) return undefined;
  const { arn, service, cluster, name, region } = resource;
  const named = arn
    ? { resource: arn }
    : { resource: cluster ? `${cluster}/${name}` : name, service, region };
  return { ...named, time: onset, start_time: start, end_time: end };
}

function changesIn({ events, histories, stackChanges }: Gathered, range: TimeRange): Change[] {
  const requests = events
    .flatMap(({ effect, change }) => (effect === "change" ? change : []))
    .reverse();
  const versionKey = ({ resource, version }: Change): string => `${resource.name}:${version}`;
  const usedAt = new Map(requests.map((request) => [versionKey(request), request.time]));
  const releases = [...histories.flatMap(({ changes }) => changes), ...stackChanges].flatMap(
    (change) => {
      if (change.time <= range.end && (change.endTime ?? change.time) >= range.start) return change;
      // An older version that an alias was pointed at takes effect then.
      const isOlderVersion = Number(change.version) > 0 && change.time < range.start;
      const time = isOlderVersion ? usedAt.get(versionKey(change)) : undefined;
      return time === undefined ? [] : { ...change, time };
    },
  );
  return [...requests, ...releases];
}
