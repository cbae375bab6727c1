// What only Faultline's own packages need. Any release may change it.

export { offsetInput, searchInput, type TraceBackend, traceLinks, turnsInput } from "./backend.ts";
export { wasSettled } from "./cache.ts";
export { failedTraceClues, mayBeTraceId } from "./clues.ts";
export { stepIdsFor } from "./fields/path.ts";
export { evidenceInTrace, stepTimings, type TraceView } from "./outline/evidence.ts";
export { describeTrace } from "./outline/render-outline.ts";
export { describeStep, pathText, payloadSection, rowText, totalsText } from "./outline/wording.ts";
export { decodePayload, withSortedKeys } from "./payload/json.ts";
export { Shrinker, summariseMedia } from "./payload/shrink.ts";
export { connectEmbeddings, embeddingsSettings } from "./search/embeddings.ts";
export type { RecentTraces } from "./signs/summary.ts";
export {
  type ConversationPage,
  type ConversationRead,
  compareTool,
  conversationTool,
  type ErrorCoverage,
  errorSummaryTool,
  type FailuresRead,
  fieldTool,
  outlineTool,
  searchTool,
} from "./tools.ts";
export { formatCost, isBeneath, ownTotals, pathTo, subtreeOf, sumTotals } from "./tree/build.ts";
export { isControlFlow } from "./tree/pauses.ts";
export { errorLine, messageCount, renderTurn, turnsText } from "./turns.ts";
