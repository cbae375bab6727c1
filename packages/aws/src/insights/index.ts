export { describeScan, ScanBudget, type ScanEstimate, scanCostUsd } from "./budget.ts";
export { estimateScan } from "./estimate.ts";
export {
  type InsightsEventQuery,
  type InsightsEvents,
  parseInsightsTime,
  readEventsByQuery,
  readRecord,
} from "./events.ts";
export { type QueryRun, runQuery, runQueryToEnd } from "./guarded.ts";
export { waitForQuery } from "./poll.ts";
export {
  type InsightsQuery,
  isUnderWay,
  type QueryLanguage,
  type QueryRow,
  type QueryState,
  type QueryStatistics,
  readQuery,
  stopQuery,
} from "./query.ts";
export { containsText, filterPatternConditions } from "./syntax.ts";
export { watchOf } from "./watch.ts";
