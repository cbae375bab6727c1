export { LangSmithApi } from "./api.ts";
export {
  allOf,
  anyOf,
  equals,
  inThread,
  inTraces,
  MOST_TRACES_NAMED,
  searchFor,
} from "./filters.ts";
export { DEFAULT_PROJECT, type Project } from "./projects.ts";
export { RUN_TYPES, type RunQuery } from "./query.ts";
export { parseRunReference } from "./references.ts";
export type { Run } from "./run.ts";
export { FIELD_NAMES, toStep } from "./steps.ts";
export { LONGEST_WINDOW_MS } from "./v2.ts";
