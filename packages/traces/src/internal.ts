// What only Faultline's own packages need. Any release may change it.

export { wasSettled } from "./cache.ts";
export { diffClues, errorGroupClues, failedTraceClues, mayBeTraceId } from "./clues.ts";
export { offsetInput, searchInput, toSearchRequest, turnsInput } from "./input.ts";
export { evidenceInTrace } from "./outline/evidence.ts";
export { timingsOf } from "./outline/waterfall.ts";
export { payloadSection, totalsText } from "./outline/wording.ts";
export { decodePayload, withSortedKeys } from "./payload/json.ts";
export { Shrinker, summariseMedia } from "./payload/shrink.ts";
export { connectEmbeddings, embeddingsSettings } from "./search/embeddings.ts";
export { isBeneath, pathTo, subtreeOf } from "./tree/build.ts";
export { formatCost, ownTotals, sumTotals } from "./tree/totals.ts";
export { errorLine, messageCount, renderTurn, turnsText } from "./turns.ts";
