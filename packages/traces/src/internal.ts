// What only Faultline's own packages need. Any release may change it.

export { wasSettled } from "./cache.ts";
export { diffClues, errorGroupClues, failedTraceClues, mayBeTraceId } from "./clues.ts";
export { formatCost } from "./cost.ts";
export { offsetInput, searchInput, toSearchRequest, turnsInput } from "./input.ts";
export { evidenceInTrace } from "./outline/evidence.ts";
export { payloadSection } from "./outline/render-content.ts";
export { timingsOf } from "./outline/waterfall.ts";
export { totalsText } from "./outline/wording.ts";
export { decode as decodePayload } from "./payload/decode.ts";
export { summariseMedia } from "./payload/media.ts";
export { Shrinker } from "./payload/shrink.ts";
export { withSortedKeys } from "./payload/sorted-keys.ts";
export { connectEmbeddings, embeddingsSettings } from "./search/embeddings.ts";
export { isBeneath, pathTo, subtreeOf } from "./tree/build.ts";
export { sumTotals, totalsOf } from "./tree/totals.ts";
export { messageCount } from "./turns/exchange.ts";
export { errorLine, renderTurn, turnsText } from "./turns/render.ts";
