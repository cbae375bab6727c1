export { type Arn, parseArn } from "./arn.ts";
export { type ConsoleLink, parseConsoleLink } from "./aws-links.ts";
export { arnIn, awsPlace, foundIn } from "./aws-place.ts";
export type * from "./clue.ts";
export { describeClue, isPlace, packageFor, uniqueClues } from "./describe.ts";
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
export { findClues } from "./find.ts";
export { UUID } from "./text.ts";
