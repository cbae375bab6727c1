// X-Ray's segment documents as the steps of a trace.

import { parseJson } from "@faultline-mcp/core/internal";
import { buildTree, type Step } from "@faultline-mcp/traces";
import * as z from "zod";
import { describeException, type Exception, exception } from "./exceptions.ts";

export const NO_EXCEPTION = "with no exception recorded";

/** Applications write these documents, so a field of another shape is dropped, not the segment. */
const lenient = <Value>(schema: z.ZodType<Value>) => schema.optional().catch(undefined);
const text = lenient(z.string());
const flag = lenient(z.boolean());
const seconds = lenient(z.number().min(0).max(1e11));

const segmentDocument = z.looseObject({
  id: z.string(),
  name: z.string().catch("unnamed"),
  parent_id: text,
  type: text,
  origin: text,
  namespace: text,
  resource_arn: text,
  start_time: seconds,
  end_time: seconds,
  in_progress: flag,
  inferred: flag,
  error: flag,
  throttle: flag,
  fault: flag,
  /** Its exceptions, or the id of one that another segment holds. */
  cause: lenient(z.union([z.string(), z.looseObject({ exceptions: z.array(exception) })])),
  http: lenient(
    z.looseObject({ response: lenient(z.looseObject({ status: lenient(z.coerce.number()) })) }),
  ),
  aws: lenient(
    z.looseObject({
      operation: text,
      request_id: text,
      account_id: text,
      function_arn: text,
      table_name: text,
    }),
  ),
  subsegments: lenient(z.array(z.unknown())),
});

export type Segment = z.infer<typeof segmentDocument> & { isSubsegment: boolean };

export interface Segments {
  /** Subsegments too, each with its `parent_id`. */
  byId: Map<string, Segment>;
  unreadable: number;
}

export function parseSegments(documents: readonly string[]): Segments {
  const byId = new Map<string, Segment>();
  let unreadable = 0;
  const queue = documents.map((document): { value: unknown; parentId?: string } => ({
    value: parseJson(document),
  }));
  for (const { value, parentId } of queue) {
    const { data } = segmentDocument.safeParse(value);
    if (!data) {
      unreadable += 1;
      continue;
    }
    const { subsegments = [], ...own } = data;
    for (const nested of subsegments) queue.push({ value: nested, parentId: own.id });
    // A segment may be sent once while in progress, and again when it has ended.
    if (own.in_progress && byId.has(own.id)) continue;
    const isSubsegment = parentId !== undefined || own.type === "subsegment";
    byId.set(own.id, { ...own, parent_id: parentId ?? own.parent_id, isSubsegment });
  }
  return { byId, unreadable };
}

export function isLambda({ origin = "" }: Segment): boolean {
  return origin.startsWith("AWS::Lambda");
}

export function toSteps({ byId }: Segments): Step[] {
  const all = [...byId.values()];
  const exceptions = new Map(all.flatMap(ownExceptions).map((each) => [each.id, each]));
  const parents = new Set(all.map(({ parent_id }) => parent_id));
  const steps = all.flatMap((segment) => {
    const isCalled = byId.has(segment.parent_id ?? "");
    // X-Ray infers a segment for each untraced service, which only repeats the call to it.
    const isEcho = segment.inferred && isCalled && !parents.has(segment.id);
    // Lambda's work after the reply would look like a function that went on after its error.
    const isOverhead =
      segment.name === "Overhead" &&
      byId.get(segment.parent_id ?? "")?.origin === "AWS::Lambda::Function";
    return isEcho || (isOverhead && !hasFailed(segment)) ? [] : toStep(segment, exceptions);
  });
  explainFailures(steps, byId);
  return steps;
}

function ownExceptions({ cause }: Segment): Exception[] {
  return typeof cause === "object" ? cause.exceptions : [];
}

function hasFailed({ error, throttle, fault }: Segment): boolean {
  return Boolean(error || throttle || fault);
}

function toStep(segment: Segment, exceptions: Map<string | undefined, Exception>): Step {
  const { id, name, aws, cause, start_time, end_time, isSubsegment } = segment;
  const thrown = typeof cause === "string" ? exceptions.get(cause) : ownExceptions(segment)[0];
  const unfailed = segment.in_progress ? "running" : "ok";
  return {
    id,
    parentId: segment.parent_id,
    name: [name, aws?.operation, isSubsegment && aws?.table_name].filter(Boolean).join(" "),
    kind: segment.origin ?? segment.namespace ?? (isSubsegment ? "local" : "service"),
    status: hasFailed(segment) ? "error" : unfailed,
    start: start_time === undefined ? undefined : Math.round(start_time * 1000),
    end: end_time === undefined ? undefined : Math.round(end_time * 1000),
    error: thrown && describeException(thrown, exceptions),
    details: {},
  };
}

/** Most segments have only a flag, so this says which failures are one and which are harmless. */
function explainFailures(steps: Step[], byId: Segments["byId"]): void {
  const { nodes } = buildTree({ steps });
  const beneathFailure = new Set<Step | undefined>();
  for (const { step, parent } of nodes) {
    const segment = byId.get(step.id);
    const isGrave = !parent || !segment || segment.fault || segment.throttle || isLambda(segment);
    // A 4xx that failed nothing above it is an answer, such as a cache miss.
    if (step.status === "error" && !isGrave && !beneathFailure.has(parent.step)) {
      Object.assign(step, {
        status: "ok",
        warning: step.error ?? statusText(segment),
        error: undefined,
      });
    }
    if (step.status === "error" || beneathFailure.has(parent?.step)) beneathFailure.add(step);
  }
  for (const { step, children } of nodes.toReversed()) {
    if (step.status !== "error" || step.error) continue;
    // A call and the segment of the service that answered it are one request, with one error.
    const callee = children.findLast(
      (child) => child.step.status === "error" && !byId.get(child.step.id)?.isSubsegment,
    );
    step.error = callee?.step.error ?? statusText(byId.get(step.id));
  }
}

function statusText(segment: Segment | undefined): string {
  const status = segment?.http?.response?.status;
  const flagged = segment?.throttle ? "Throttled" : segment?.fault ? "Fault" : "Error";
  return `${flagged}${status ? ` (HTTP ${status})` : ""}, ${NO_EXCEPTION}`;
}
