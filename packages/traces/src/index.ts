export { type CachedTrace, TraceCache } from "./cache.ts";
export type { TraceChange } from "./diff/changes.ts";
export {
  diffTraces,
  type TraceDiff,
  type TraceShift,
  type TraceSide,
  type TraceStepDiff,
  type TraceTotals,
} from "./diff/diff.ts";
export { type DiffCalls, renderDiff } from "./diff/render.ts";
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
export { outlineClues } from "./outline/clues.ts";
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
export { outlineTrace } from "./outline/outline.ts";
export { renderOutline } from "./outline/render-outline.ts";
export { openStep, renderStep } from "./outline/step.ts";
export type { TraceTimings } from "./outline/waterfall.ts";
export type { ChatMessage, ChatToolCall } from "./payload/conversation.ts";
export { payloadText, readPayload, type StepPayload } from "./payload/read.ts";
export type { Embeddings } from "./search/embeddings.ts";
export { renderSearch } from "./search/render.ts";
export {
  searchTrace,
  type TraceHit,
  type TraceSearch,
  type TraceSearchRequest,
} from "./search/search.ts";
export { buildTree, type StepNode, type TraceTree } from "./tree/build.ts";
export { type FailureOutcome, findFailures, type StepFailure } from "./tree/failures.ts";
export type { StepTotals } from "./tree/totals.ts";
export { answerIn, questionIn, renderTurns, type TraceTurn } from "./turns.ts";
