import { type AwsPlace, findClues } from "@faultline-mcp/clues";
import type { Lead } from "@faultline-mcp/core";

const ECS_NAME = /^[\w-]{1,255}$/;

/** The AWS resource that a node of the graph, or a segment, stands for. */
export function resourceNamed(name: string, type: string | null, place: AwsPlace): Lead[] {
  const why = "named by X-Ray";
  if (type === "AWS::Lambda" || type === "AWS::Lambda::Function") {
    return [{ clue: { kind: "lambda_function", name, ...place }, why }];
  }
  if (type?.startsWith("AWS::ECS") && ECS_NAME.test(name)) {
    const guess = "by the name that the application gave X-Ray, which may not be its ECS service's";
    return [{ clue: { kind: "ecs_service", service: name, ...place }, why, guess }];
  }
  if (type === "AWS::DynamoDB::Table") {
    return [{ clue: { kind: "dynamodb_table", name, ...place }, why }];
  }
  // A queue is named by its URL.
  return type === "AWS::SQS::Queue" ? findClues(name).map((clue) => ({ clue, why })) : [];
}
