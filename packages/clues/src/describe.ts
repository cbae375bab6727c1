import type { AwsPlace, Clue, ClueKind } from "./clue.ts";

/** Names a clue in a few words. Two clues with the same description point at the same thing. */
export function describeClue(clue: Clue): string {
  switch (clue.kind) {
    case "execution":
      return `execution ${clue.arn}`;
    case "state_machine":
      return `state machine ${clue.arn}`;
    case "log_group":
      return `log group ${clue.name}${inPlace(clue)}`;
    case "lambda_request":
      return `Lambda request ${clue.requestId}`;
    case "lambda_function":
      return `Lambda function ${clue.name}${inPlace(clue)}`;
    case "ecs_task":
      return `ECS task ${clue.taskId}`;
    case "ecs_service":
      return `ECS service ${clue.cluster ? `${clue.cluster}/` : ""}${clue.service}${inPlace(clue)}`;
    case "trace":
      return `trace ${clue.id}`;
    case "ticket":
      return `ticket ${clue.key}`;
    case "error":
      return `error ${clue.signature}`;
  }
}

function inPlace({ region, account }: AwsPlace): string {
  return `${region ? ` in ${region}` : ""}${account ? ` of account ${account}` : ""}`;
}

/** Drops repeats and keeps the order. A repeat adds the details that the first one lacked. */
export function uniqueClues(clues: Iterable<Clue>): Clue[] {
  const byDescription = new Map<string, Clue>();
  for (const clue of clues) {
    const description = describeClue(clue);
    const known = Object.entries(byDescription.get(description) ?? {});
    const details = Object.fromEntries(known.filter(([, value]) => value !== undefined));
    byDescription.set(description, { ...clue, ...details });
  }
  return [...byDescription.values()];
}

const FOLLOWING_PACKAGE: Record<Exclude<ClueKind, "trace">, string> = {
  execution: "@faultline-mcp/aws-sfn",
  state_machine: "@faultline-mcp/aws-sfn",
  ecs_task: "@faultline-mcp/aws-ecs",
  ecs_service: "@faultline-mcp/aws-ecs",
  log_group: "@faultline-mcp/aws-logs",
  lambda_request: "@faultline-mcp/aws-logs",
  lambda_function: "@faultline-mcp/aws-logs",
  ticket: "@faultline-mcp/jira",
  error: "@faultline-mcp/code-failures",
};

/** The package with a tool for this clue, to suggest when no tool that is on can follow it. */
export function packageFor(clue: Clue): string | undefined {
  if (clue.kind === "trace") return clue.vendor && `@faultline-mcp/${clue.vendor}`;
  return FOLLOWING_PACKAGE[clue.kind];
}

/** Whether it names where things run rather than one run, so that it may show another incident. */
export function isPlace({ kind }: Clue): boolean {
  return kind === "lambda_function" || kind === "state_machine" || kind === "log_group";
}
