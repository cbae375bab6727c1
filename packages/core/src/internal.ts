// What only Faultline's own packages need. Any release may change it.

export { UUID } from "@faultline-mcp/clues";
export { labelRequests } from "./call-log/scope.ts";
export { readInput } from "./cli/input.ts";
export { runCommandLine } from "./cli/run.ts";
export { runTool } from "./cli/run-tool.ts";
export { printLine, warn } from "./cli/terminal.ts";
export { ByteCache } from "./collections/byte-cache.ts";
export { type Group, groupBy } from "./collections/group-by.ts";
export {
  errorCode,
  hasStatus,
  isErrorOfKind,
  messageOf,
  toError,
  toFailure,
} from "./errors/error.ts";
export { expandHome, isFolder } from "./files/paths.ts";
export { createFile, replaceFile } from "./files/write.ts";
export { Once } from "./http/once.ts";
export { mapConcurrently } from "./http/quota.ts";
export { statusError } from "./http/reply.ts";
export { retryAfterMs } from "./http/retry.ts";
export { codeSpan, fence } from "./output/markdown.ts";
export { groupByPattern } from "./patterns/group-by-pattern.ts";
export { sleep, untilAborted, withDeadline } from "./pipeline/deadline.ts";
export { type Execution, execute } from "./pipeline/execute.ts";
export { callsFollowing, followWith, withoutStackTrace } from "./pipeline/next-steps.ts";
export { stripEscapes } from "./redact/escapes.ts";
export { finishMasks, MASK_MARKER } from "./redact/marker.ts";
export { nameOfField } from "./redact/names.ts";
export { maskByShape } from "./redact/redactor.ts";
export { hasUrlPassword } from "./redact/url-passwords.ts";
export { basicCredential, basicCredentials } from "./server/credentials.ts";
export {
  type ConnectionCheck,
  type ConnectionReport,
  checkConnections,
  describeCheck,
} from "./server/doctor.ts";
export type { Toolbox } from "./server/toolbox.ts";
export { decodeText } from "./text/decode.ts";
export { formatBytes } from "./text/format.ts";
export { isRecord, parseJson, parseRecord } from "./text/json.ts";
export { nearNames } from "./text/near-names.ts";
export { SafeRegex } from "./text/safe-regex.ts";
export { oneLine } from "./text/slice.ts";
export { isUnspaced, searchTerms, splitWords, withoutAccents, wordParts } from "./text/words.ts";
export { DAY, HOUR, MINUTE, SECOND } from "./time/parse.ts";
export {
  formatRange,
  resolveWindow,
  toIsoRange,
  type WindowArguments,
  type WindowOptions,
} from "./time/range.ts";
export { formatCall } from "./tool/call.ts";
export {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  toSummaryLine,
} from "./tool/evidence-text.ts";
export {
  type Cursor,
  type CursorPosition,
  continueByOffset,
  cursorArgument,
  cursorRange,
  defineCursor,
  limitArgument,
  offsetArgument,
  takePage,
} from "./tool/paging.ts";
export { evidenceOf } from "./tool/tool.ts";
