export { type CachedTrace, TraceCache } from "./cache.ts";
export { diffTraces } from "./diff/diff.ts";
export { renderDiff } from "./diff/render.ts";
export type {
  DiffCalls,
  TraceChange,
  TraceDiff,
  TraceShift,
  TraceSide,
  TraceStepDiff,
  TraceTotals,
} from "./diff/types.ts";
export { groupErrors } from "./errors/group.ts";
export { renderErrorGroups } from "./errors/render.ts";
export type {
  ErrorCalls,
  TraceErrorExample,
  TraceErrorGroup,
  TraceErrors,
} from "./errors/types.ts";
export { readField } from "./fields/read.ts";
export { renderField } from "./fields/render.ts";
export type { FieldCalls, TraceField, TraceScope, TraceValue } from "./fields/types.ts";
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
export { openStep } from "./outline/open-step.ts";
export { outlineTrace } from "./outline/outline.ts";
export { renderOutline } from "./outline/render-outline.ts";
export { renderStep } from "./outline/render-step.ts";
export type { TraceTimings } from "./outline/waterfall.ts";
export type { ChatMessage, ChatToolCall } from "./payload/messages.ts";
export { readPayload, type StepPayload } from "./payload/read.ts";
export { payloadText } from "./payload/text.ts";
export type { Embeddings } from "./search/embeddings.ts";
export { renderSearch } from "./search/render.ts";
export { searchTrace } from "./search/search.ts";
export type { TraceHit, TraceSearch, TraceSearchRequest } from "./search/types.ts";
export { buildTree, type StepNode, type TraceTree } from "./tree/build.ts";
export { type FailureOutcome, findFailures, type StepFailure } from "./tree/failures.ts";
export type { StepTotals } from "./tree/totals.ts";
export { answerIn, questionIn } from "./turns/exchange.ts";
export { renderTurns, type TraceTurn } from "./turns/render.ts";
