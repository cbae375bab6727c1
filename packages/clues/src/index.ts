export {
  type Frame,
  type ParsedError,
  type Runtime,
  rootCause,
  type Thrown,
} from "./errors/error.ts";
export { findErrors, readErrors, readMainError } from "./errors/find-errors.ts";
export { isTraceLine, readFrame, readFrames } from "./errors/frames.ts";
export { type Level, type LogLine, MAY_BE_FAILURE, type Severity } from "./errors/log-level.ts";
export { readLogLine } from "./errors/log-line.ts";
export {
  failureIn,
  joinRecords,
  LONGEST_RECORD_GAP_MS,
  type LogFailure,
  type LoggedEvent,
  type LogRecord,
  RecordJoiner,
} from "./errors/log-records.ts";
export { shortenError, shortenMessage } from "./errors/shorten.ts";
export { isOnlyStatus } from "./errors/untraced.ts";
export { findClues, findCluesInQuery } from "./find.ts";
export type * from "./kinds/all.ts";
export type * from "./kinds/clue.ts";
export type { LogView } from "./kinds/log-group.ts";
export { idsInQuery, namesInQuery } from "./kinds/query-words.ts";
export { type Arn, type AwsPlace, arnIn, awsPlace, parseArn } from "./parse/arn.ts";
export { type ConsoleLink, parseConsoleLink } from "./parse/console-link.ts";
export { readFreeName, readReference } from "./parse/reference.ts";
export { UUID } from "./parse/text.ts";
export {
  describeClue,
  foundIn,
  isPlace,
  kindOf,
  mayBeSame,
  packageFor,
  refineClues,
  uniqueClues,
  withClueKinds,
} from "./registry.ts";
