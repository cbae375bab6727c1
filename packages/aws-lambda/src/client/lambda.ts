import { type LambdaClient, listLambdaItems } from "@faultline-mcp/aws/internal";
import { type Call, formatTime } from "@faultline-mcp/core";
import * as z from "zod";

export interface FunctionSettings {
  name: string;
  arn: string;
  version: string;
  runtime?: string;
  timeout_s: number;
  memory_mb: number;
  log_group: string;
  dead_letter_target?: string;
  /** Lambda's reason, when the function's state or its last update is `Failed`. */
  state_failure?: string;
  update_failure?: string;
}

/** An event source mapping: Lambda polls a queue or a stream, and invokes a function. */
export interface Trigger {
  id: string;
  source: string;
  /** With its alias or version, if it names one. */
  function_arn: string;
  state: string;
  changed_at?: string;
  state_reason?: string;
  /** What Lambda last reported, if that was a problem. */
  problem?: string;
  batch_size?: number;
  batch_window_s: number;
  reports_item_failures: boolean;
  max_concurrency?: number;
  is_filtered: boolean;
  on_failure?: string;
}

/** What becomes of an asynchronous invocation that fails. */
export interface AsyncSettings {
  function_arn: string;
  retries: number;
  on_failure?: string;
  on_success?: string;
}

const text = z.string().optional();
const number = z.number().optional();
const destination = z.object({ Destination: text }).optional();
const destinations = z.object({ OnFailure: destination, OnSuccess: destination }).optional();
const deadLetters = z.object({ TargetArn: text }).optional();

/** The reply also holds the function's environment, which this schema drops. */
const configuration = z
  .object({
    FunctionName: z.string(),
    FunctionArn: z.string(),
    Version: z.string(),
    Runtime: text,
    Timeout: z.number(),
    MemorySize: z.number(),
    LoggingConfig: z.object({ LogGroup: text }).optional(),
    DeadLetterConfig: deadLetters,
    State: text,
    StateReason: text,
    LastUpdateStatus: text,
    LastUpdateStatusReason: text,
  })
  .transform(
    (read): FunctionSettings => ({
      name: read.FunctionName,
      arn: read.FunctionArn,
      version: read.Version,
      runtime: read.Runtime,
      timeout_s: read.Timeout,
      memory_mb: read.MemorySize,
      log_group: read.LoggingConfig?.LogGroup || `/aws/lambda/${read.FunctionName}`,
      dead_letter_target: read.DeadLetterConfig?.TargetArn || undefined,
      state_failure: reasonIfFailed(read.State, read.StateReason),
      update_failure: reasonIfFailed(read.LastUpdateStatus, read.LastUpdateStatusReason),
    }),
  );

function reasonIfFailed(status?: string, reason = "no reason given"): string | undefined {
  return status === "Failed" ? reason : undefined;
}

const mapping = z
  .object({
    UUID: z.string(),
    EventSourceArn: text,
    FunctionArn: z.string(),
    State: z.string(),
    LastModified: z.date().optional(),
    StateTransitionReason: text,
    LastProcessingResult: text,
    FilterCriteriaError: z.object({ Message: text }).optional(),
    BatchSize: number,
    MaximumBatchingWindowInSeconds: z.number().default(0),
    FunctionResponseTypes: z.array(z.string()).default([]),
    ScalingConfig: z.object({ MaximumConcurrency: number }).optional(),
    FilterCriteria: z.object({ Filters: z.array(z.unknown()).optional() }).optional(),
    DestinationConfig: destinations,
  })
  .transform(
    (read): Trigger => ({
      id: read.UUID,
      source: read.EventSourceArn ?? "self-managed Kafka",
      function_arn: read.FunctionArn,
      state: read.State,
      changed_at: read.LastModified && formatTime(read.LastModified),
      state_reason: read.StateTransitionReason,
      problem: read.LastProcessingResult?.startsWith("PROBLEM")
        ? read.LastProcessingResult
        : read.FilterCriteriaError?.Message,
      batch_size: read.BatchSize,
      batch_window_s: read.MaximumBatchingWindowInSeconds,
      reports_item_failures: read.FunctionResponseTypes.includes("ReportBatchItemFailures"),
      max_concurrency: read.ScalingConfig?.MaximumConcurrency,
      is_filtered: Boolean(read.FilterCriteria?.Filters?.length),
      on_failure: read.DestinationConfig?.OnFailure?.Destination,
    }),
  );

const invokeConfig = z
  .object({
    FunctionArn: z.string(),
    MaximumRetryAttempts: z.number().default(2),
    DestinationConfig: destinations,
  })
  .transform(
    (read): AsyncSettings => ({
      function_arn: read.FunctionArn,
      retries: read.MaximumRetryAttempts,
      on_failure: read.DestinationConfig?.OnFailure?.Destination,
      on_success: read.DestinationConfig?.OnSuccess?.Destination,
    }),
  );

const listedFunction = z
  .object({ FunctionName: z.string(), DeadLetterConfig: deadLetters })
  .transform((read) => ({
    name: read.FunctionName,
    deadLetters: read.DeadLetterConfig?.TargetArn,
  }));

export type ListedFunction = z.output<typeof listedFunction>;

export function readFunction(
  lambda: LambdaClient,
  call: Call,
  FunctionName: string,
  Qualifier?: string,
): Promise<FunctionSettings> {
  return lambda.send(call, "GetFunctionConfiguration", { FunctionName, Qualifier }, configuration);
}

/** Null when the function has none, and so shares the account's. */
export async function readReservedConcurrency(
  lambda: LambdaClient,
  call: Call,
  FunctionName: string,
): Promise<number | null> {
  const reply = z.object({ ReservedConcurrentExecutions: number });
  const read = await lambda.send(call, "GetFunctionConcurrency", { FunctionName }, reply);
  return read.ReservedConcurrentExecutions ?? null;
}

/** What the functions without reserved concurrency share. */
export async function readUnreservedConcurrency(lambda: LambdaClient, call: Call): Promise<number> {
  const reply = z.object({
    AccountLimit: z.object({ UnreservedConcurrentExecutions: z.number() }),
  });
  const { AccountLimit } = await lambda.send(call, "GetAccountSettings", {}, reply);
  return AccountLimit.UnreservedConcurrentExecutions;
}

export function listTriggers(
  lambda: LambdaClient,
  call: Call,
  of: { FunctionName: string } | { EventSourceArn: string },
): Promise<Trigger[]> {
  return listLambdaItems(lambda, call, "ListEventSourceMappings", of, mapping);
}

export function listAsyncSettings(
  lambda: LambdaClient,
  call: Call,
  FunctionName: string,
): Promise<AsyncSettings[]> {
  const operation = "ListFunctionEventInvokeConfigs";
  return listLambdaItems(lambda, call, operation, { FunctionName }, invokeConfig);
}

export function listFunctions(lambda: LambdaClient, call: Call): Promise<ListedFunction[]> {
  return listLambdaItems(lambda, call, "ListFunctions", {}, listedFunction);
}

/** `pay:live` from a function's ARN. */
export function qualifiedName(functionArn: string): string {
  return functionArn.split(":").slice(6).join(":");
}
