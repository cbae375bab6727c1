/** Where an AWS resource lives. A name means another thing in every account and region. */
export interface AwsPlace {
  region?: string;
  account?: string;
}

/** A Step Functions execution, Standard or Express. */
export interface ExecutionClue {
  kind: "execution";
  arn: string;
}

export interface StateMachineClue {
  kind: "state_machine";
  arn: string;
}

export interface LogGroupClue extends AwsPlace {
  kind: "log_group";
  name: string;
  /** Without a closing `:*`. */
  arn?: string;
}

/** One Lambda invocation. A bare request id in text names neither function nor region. */
export interface LambdaRequestClue extends AwsPlace {
  kind: "lambda_request";
  requestId: string;
  functionName?: string;
  logGroup?: string;
  /** When it ran, as ISO 8601, which narrows the search. */
  time?: string;
}

export interface LambdaFunctionClue extends AwsPlace {
  kind: "lambda_function";
  name: string;
  /** When an alarm on it went off, as ISO 8601. A later failure did not set it off. */
  before?: string;
}

export interface EcsTaskClue extends AwsPlace {
  kind: "ecs_task";
  taskId: string;
  cluster?: string;
}

export interface EcsServiceClue extends AwsPlace {
  kind: "ecs_service";
  service: string;
  cluster?: string;
}

/** An LLM trace. A link names its vendor; a bare `trace_id=…` does not. */
export interface TraceClue {
  kind: "trace";
  id: string;
  vendor?: "langsmith" | "langfuse";
}

export interface TicketClue {
  kind: "ticket";
  key: string;
  /** From a link, with its port. On another Jira, the same key is another ticket. */
  host?: string;
}

export interface ErrorClue {
  kind: "error";
  /** One short line that names the error, such as `KeyError: 'sku'`. */
  signature: string;
  /** The whole stack trace, where there is one. */
  stackTrace?: string;
}

/** A typed pointer from one source of evidence to another. */
export type Clue =
  | ExecutionClue
  | StateMachineClue
  | LogGroupClue
  | LambdaRequestClue
  | LambdaFunctionClue
  | EcsTaskClue
  | EcsServiceClue
  | TraceClue
  | TicketClue
  | ErrorClue;

export type ClueKind = Clue["kind"];

export type ClueOf<Kind extends ClueKind> = Extract<Clue, { kind: Kind }>;
