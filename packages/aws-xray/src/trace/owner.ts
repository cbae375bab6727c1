// Where a segment ran, as clues that other servers follow.

import { type AwsPlace, awsPlace, type Clue, findClues, parseArn } from "@faultline-mcp/clues";
import { formatTime, type Lead } from "@faultline-mcp/core";
import { resourceNamed } from "../resources.ts";
import { isLambda, type Segment, type Segments } from "./segments.ts";

export interface SegmentOwner {
  /** The service whose code the segment is part of. */
  name: string;
  type: string | null;
  leads: Lead[];
}

/** The fields of a segment's `aws` in which the SDKs and collectors say where they run. */
const HOST_FIELDS = ["ecs", "function_arn", "execution_arn", "cloudwatch_logs"];

export function ownerOf(
  id: string,
  { byId }: Segments,
  searched: AwsPlace,
): SegmentOwner | undefined {
  const upwards = new Set<Segment>();
  for (let at = byId.get(id); at && !upwards.has(at); at = byId.get(at.parent_id ?? ""))
    upwards.add(at);
  const services = [...upwards].filter(({ isSubsegment }) => !isSubsegment);
  const [owner] = services;
  if (!owner) return undefined;
  const { name, origin: type = null, resource_arn = "", aws } = owner;
  // A trace crosses accounts and regions, so the segment's own come first.
  const arn = parseArn(aws?.function_arn ?? resource_arn);
  const place = { ...searched, ...awsPlace({ account: aws?.account_id }), ...awsPlace(arn ?? {}) };
  const inArns = findClues(
    JSON.stringify([resource_arn, ...HOST_FIELDS.map((field) => aws?.[field])]),
  );
  const exact = [...lambdaRequest(services, name, place), ...inArns].map((clue) => ({
    clue,
    why: "where the segment ran",
  }));
  // One run says more than the resource that it is a run of.
  const leads = [...exact, ...resourceNamed(name, type, place)].slice(0, 1);
  return { name, type, leads };
}

/** The request id is on the Lambda service's segment, which is the parent of the function's. */
function lambdaRequest(services: Segment[], functionName: string, place: AwsPlace): Clue[] {
  const invocation = services
    .slice(0, 3)
    .find((each) => isLambda(each) && each.name === functionName && each.aws?.request_id);
  const { aws, start_time } = invocation ?? {};
  if (!aws?.request_id) return [];
  const time = start_time === undefined ? undefined : formatTime(Math.round(start_time * 1000));
  return [{ kind: "lambda_request", requestId: aws.request_id, functionName, time, ...place }];
}
