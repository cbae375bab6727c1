// Reads one CloudTrail record: who did what to which resource.
import { parseArn } from "@faultline-mcp/clues";
import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import * as z from "zod";
import { type Change, commitIn } from "../change.ts";
import { describeParameters } from "../parameters.ts";
import { lastPart, type Resource, resourceOfArn } from "../resource.ts";

/** Holds no private value, so it may be kept. */
export interface TrailEvent {
  id: string;
  /** A `refused` request changed nothing. A `routine` one is how things run, not how they are set up. */
  effect: "change" | "refused" | "routine" | "read";
  /** The resources that it acted on, not those that it only mentions. */
  subjects: Resource[];
  change: Change;
}

const fields = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((given) => given ?? {});

const record = z.object({
  eventID: z.string(),
  eventTime: z.string().transform(Date.parse).pipe(z.number()),
  eventName: z.string(),
  eventSource: z.string(),
  readOnly: z.boolean().nullish(),
  errorCode: z.string().nullish(),
  userIdentity: z.object({ arn: z.string().nullish(), invokedBy: z.string().nullish() }).nullish(),
  requestParameters: fields,
  responseElements: fields,
});

type TrailRecord = z.output<typeof record>;

/** As in `UpdateFunctionCode20150331v2` and `UpdateDistribution2020_05_31`. */
const API_VERSION = /20\d\d_?\d\d_?\d\d(?:v\d)?$/;

const ROUTINE =
  /^(?:CreateLogStream|(?:Start|Stop)(?:Query|LiveTail)|(?:Create|Retire)Grant|(?:Create|Delete)NetworkInterface|AssumeRole\w*|ConsoleLogin|Authenticate|Federate|CreateToken|UpdateInstance(?:Information|AssociationStatus)|PutInventory|PutComplianceItems|PutEvaluations|Submit\w+StateChanges?|RunTask|StartExecution|(?:Initiate|Complete)LayerUpload|UploadLayerPart|(?:Tag|Untag)(?:Resource|Role|Queue)|(?:Create|Delete)(?:Tags|ChangeSet))$/;
/** Routine when ECS or Auto Scaling does it, and a change when a person does. */
const ROUTINE_FOR_AWS = /^(?:Register|Deregister)(?:Targets|Instance)$/;

/** The fields that name what a request acts on, where they differ from the usual ones. */
const SUBJECT_FIELDS: Record<string, RegExp> = {
  lambda: /^(?:functionName|functionArn|eventSourceArn|layerName|uUID|uuid)$/,
  events: /^(?:name|rule|arn)$/,
  scheduler: /^(?:name|arn)$/,
  ecs: /^(?:service|serviceName|family|clusterName)$/,
  iam: /^(?:roleName|userName|groupName|policyArn)$/,
  cloudformation: /^stackName$/,
};
const USUAL_SUBJECT_FIELD = /(?:name|arn|id|identifier|url)$/i;
/** These name something that the resource uses, or the request itself. */
const MENTION = /role|kms|source|client|request|statement|caller|account/i;
/** Attaching a policy changes the role, not the policy. And a mapping is known by its function. */
const MINOR = /^(?:policyArn|uuid)$/i;

export const trailEvent = z
  .object({ CloudTrailEvent: z.string().transform(parseJson).pipe(record) })
  .transform(({ CloudTrailEvent: event }): TrailEvent => {
    const { requestParameters: request, responseElements: response, userIdentity } = event;
    const action = event.eventName.replace(API_VERSION, "");
    const service = serviceOf(event);
    const subjects = subjectsOf(event, service);
    const principal = userIdentity?.arn ?? undefined;
    const invoker = userIdentity?.invokedBy?.replace(".amazonaws.com", "");
    const name = principal && (parseArn(principal)?.resource ?? principal);
    const version = service === "lambda" && (request.functionVersion ?? response.version);
    return {
      id: event.eventID,
      effect: effectOf(event, action),
      subjects,
      change: {
        source: "cloudtrail",
        time: event.eventTime,
        action,
        resource: subjects[0] ?? { service, name: "" },
        who: [name?.replace(/^assumed-role\//, "role/"), invoker].filter(Boolean).join(" via "),
        actor: principal ?? invoker,
        isByStack: invoker === "cloudformation",
        difference: describeParameters(request),
        commit: commitIn(request.imageUri, request.imageTag, request.description),
        version: typeof version === "string" ? version : undefined,
      },
    };
  });

/** As ARNs spell it. */
function serviceOf({ eventSource }: TrailRecord): string {
  const service = eventSource.replace(".amazonaws.com", "");
  return service === "monitoring" ? "cloudwatch" : service;
}

function effectOf(event: TrailRecord, action: string): TrailEvent["effect"] {
  if (event.readOnly ?? /^(?:Get|List|Describe)/.test(action)) return "read";
  if (event.errorCode) return "refused";
  const isRoutine =
    ROUTINE.test(action) || (event.userIdentity?.invokedBy && ROUTINE_FOR_AWS.test(action));
  return isRoutine ? "routine" : "change";
}

function subjectsOf(event: TrailRecord, service: string): Resource[] {
  const { requestParameters: request, responseElements: response } = event;
  const isSubject = (field: string): boolean =>
    SUBJECT_FIELDS[service]?.test(field) ??
    (USUAL_SUBJECT_FIELD.test(field) && !MENTION.test(field));
  // A request names a trigger or a listener by its id, and only the reply says whose it is.
  const listeners = Array.isArray(response.listeners) ? response.listeners.filter(isRecord) : [];
  // A rule or a schedule is set together with what it invokes.
  const targets = [request.target, request.targets].flat().filter(isRecord);
  const named = [request, response, ...listeners, ...targets]
    .flatMap((part) => Object.entries(part))
    .flatMap(([field, value]) =>
      typeof value === "string" && isSubject(field) ? { field, value } : [],
    )
    .sort((a, b) => Number(MINOR.test(a.field)) - Number(MINOR.test(b.field)));
  const subjects = named.map(({ field, value }): Resource => {
    const resource = resourceOfArn(value) ?? { service, name: plainName(service, value) };
    const isService = service === "ecs" && field.startsWith("service");
    const cluster = lastPart(String(request.cluster ?? "default"));
    return isService ? { ...resource, cluster: resource.cluster ?? cluster } : resource;
  });
  return uniqBy(subjects, ({ service, name }) => `${service} ${name}`);
}

function plainName(service: string, value: string): string {
  if (service === "lambda") return value.replace(/^.*function:/, "").replace(/:.*/, "");
  return service === "sqs" ? lastPart(value) : value;
}
