export { type CachedTrace, TraceCache } from "./cache.ts";
export type { TraceChange } from "./diff/changes.ts";
export {
  type DiffCalls,
  diffTraces,
  renderDiff,
  type TraceDiff,
  type TraceShift,
  type TraceSide,
  type TraceStepDiff,
  type TraceTotals,
} from "./diff/diff.ts";
export {
  type ErrorCalls,
  groupErrors,
  renderErrorGroups,
  type TraceErrorExample,
  type TraceErrorGroup,
  type TraceErrors,
} from "./error-groups.ts";
export { type FieldCalls, readField, renderField, type TraceField } from "./fields/read.ts";
export type { TraceScope, TraceValue } from "./fields/scope.ts";
export type { FieldNames, Step, Trace, Usage } from "./model.ts";
export type {
  LeadingFailure,
  OpenedStep,
  OutlineFailure,
  OutlineLoop,
  OutlineRow,
  SlowestPath,
  StepLabel,
  StepPath,
  TraceLinks,
  TraceOutline,
} from "./outline/data.ts";
export { outlineClues, type TraceTimings } from "./outline/evidence.ts";
export { outlineTrace } from "./outline/outline.ts";
export { renderOutline } from "./outline/render-outline.ts";
export { openStep, renderStep } from "./outline/step.ts";
export type { ChatMessage, ChatToolCall } from "./payload/conversation.ts";
export { payloadText, readPayload, type StepPayload } from "./payload/read.ts";
export {
  renderSearch,
  searchTrace,
  type TraceHit,
  type TraceSearch,
  type TraceSearchRequest,
} from "./search/search.ts";
export type { Embeddings } from "./search/similar.ts";
export type { LaterTry, Sign, SuspiciousStep } from "./signs/sign.ts";
export type { SignCount, SignSummary } from "./signs/summary.ts";
export { buildTree, type StepNode, type StepTotals, type TraceTree } from "./tree/build.ts";
export { type FailureOutcome, findFailures, type StepFailure } from "./tree/failures.ts";
export { answerIn, questionIn, renderTurns, type TraceTurn } from "./turns.ts";
