export { generateLangfuseData } from "./generate.ts";
export type { StoredObservation, StoredTrace } from "./model.ts";
export { loadRecordedLangfuseData } from "./recorded.ts";
export {
  type LangfuseStandIn,
  type LangfuseStandInOptions,
  startLangfuseStandIn,
} from "./service.ts";
export { loadLangfuseSdkData } from "./spans.ts";
export { loadLangfuseSpec } from "./spec.ts";
export { LangfuseData, type ObservationSpec, type TraceSpec } from "./store.ts";
