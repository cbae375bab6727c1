// Changes to what triggers a resource, and to the secrets that it reads. Their events name only those.
import { lambdaService, listLambdaItems } from "@faultline-mcp/aws/internal";
import { attempt, type Failure } from "@faultline-mcp/core";
import { isErrorOfKind, parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { TrailEvent } from "../client/trail-event.ts";
import { isSameResource, type Resource, resourceOfArn } from "../resource.ts";
import type { History, Search } from "./source.ts";

export interface Triggers {
  /** The rules, topics and buckets that may invoke it, and its event source mappings by their ids. */
  triggers: Resource[];
  failure?: Failure;
}

const RULE_EDIT = /^(?:(?:Put|Enable|Disable|Delete)Rule|(?:Put|Remove)Targets|\w+Schedule)$/;
const DELIVERY_EDIT =
  /^(?:Unsubscribe|SetSubscriptionAttributes|DeleteTopic|PutBucketNotification|\w+SubscriptionFilter|\w+EventSourceMapping)$/;
const SECRET_EDIT =
  /^(?:PutSecretValue|UpdateSecret\w*|RotateSecret|DeleteSecret|(?:Put|Delete)Parameter)$/;
const MOST_ALIASES = 4;
const BY_NAME = "tied to it by its name alone";

const condition = z.record(z.string(), z.record(z.string(), z.unknown())).default({});
const sourceArns = z
  .object({
    Policy: z
      .string()
      .transform(parseJson)
      .pipe(z.object({ Statement: z.array(z.object({ Condition: condition })) })),
  })
  .transform(({ Policy }) =>
    Policy.Statement.flatMap(({ Condition }) => Object.values(Condition))
      .flatMap((test) => Object.entries(test))
      .flatMap(([key, arns]) => (/:SourceArn$/i.test(key) ? [arns].flat().map(String) : [])),
  );

export function editsTrigger({ effect, change: { action } }: TrailEvent): boolean {
  return effect === "change" && (RULE_EDIT.test(action) || DELIVERY_EDIT.test(action));
}

/** From the resource policies and event source mappings of the functions among `histories`. */
export async function readTriggers(
  { aws, call, target }: Search,
  histories: readonly History[],
): Promise<Triggers> {
  const readings = histories.flatMap(({ resource, invokedAs = [] }) =>
    invokedAs.slice(0, 1 + MOST_ALIASES).flatMap((FunctionName) => {
      const connect = () => aws.clientFor(lambdaService, call, target, [resource]);
      const permitted = async (): Promise<Resource[]> => {
        const lambda = await connect();
        const arns = await lambda
          .send(call, "GetPolicy", { FunctionName }, sourceArns)
          .catch(orNone);
        return arns.flatMap((arn) => resourceOfArn(arn) ?? []);
      };
      const mappings = async (): Promise<Resource[]> => {
        const mapping = z.object({ UUID: z.string() });
        const [lambda, operation] = [await connect(), "ListEventSourceMappings"] as const;
        const all = await listLambdaItems(lambda, call, operation, { FunctionName }, mapping);
        return all.map(({ UUID }) => ({ service: "lambda", name: UUID }));
      };
      return [attempt(permitted), attempt(mappings)];
    }),
  );
  const read = await Promise.all(readings);
  return {
    triggers: read.flatMap((each) => (each.ok ? each.value : [])),
    failure: read.flatMap((each) => (each.ok ? [] : each.failure))[0],
  };
}

/** A function that nothing was ever permitted to invoke has no policy. */
function orNone(error: unknown): never[] {
  if (isErrorOfKind(error, "not_found")) return [];
  throw error;
}

/** The edits among `events` that bear on `asked`. One that only a name ties to it says so. */
export function relatedEdits(
  events: readonly TrailEvent[],
  asked: Resource,
  histories: readonly History[],
  triggers: readonly Resource[],
): TrailEvent[] {
  // A schedule, or a rule with a role, is in no resource policy.
  const hasRule = triggers.some(({ service }) => service === "events");
  return events.flatMap((event) => {
    const { subjects, change } = event;
    const { action, resource } = change;
    const isSecret = event.effect === "change" && SECRET_EDIT.test(action);
    const isTied = isSecret
      ? histories.some(({ refersTo }) => refersTo?.(resource))
      : editsTrigger(event) &&
        subjects.some((subject) => triggers.some((one) => isSameResource(one, subject)));
    if (isTied) return event;
    const isNamedAfter = isSecret
      ? resource.name.split("/").includes(asked.name)
      : editsTrigger(event) &&
        RULE_EDIT.test(action) &&
        !hasRule &&
        isRuleNamedAfter(resource.name, asked.name);
    if (!isNamedAfter) return [];
    return { ...event, change: { ...change, difference: [...change.difference, BY_NAME] } };
  });
}

const RULE_WORDS =
  /^(?:schedul(?:ed?|er)|rule|trigger|cron|timer|events?|every|hourly|daily|nightly|weekly|\d*m?(?:in(?:ute)?s?|h(?:ours?)?)?)$/i;

/** `poller-schedule` is named after `poller`. `poller-eu-schedule` is named after another function. */
function isRuleNamedAfter(rule: string, name: string): boolean {
  const [before, after] = `-${rule}-`.split(new RegExp(`[-_.]${name.replace(/\W/g, "\\$&")}[-_.]`));
  return (
    after !== undefined &&
    `${before}-${after}`.split(/[-_.]/).every((word) => RULE_WORDS.test(word))
  );
}
