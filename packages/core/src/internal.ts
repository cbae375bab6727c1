// What only Faultline's own packages need. Any release may change it.

export { UUID } from "@faultline-mcp/clues";
export { formatCall, labelRequests } from "./call/call.ts";
export { sleep, untilAborted, withDeadline } from "./call/deadline.ts";
export { runCommandLine } from "./cli/bin.ts";
export { readInput } from "./cli/command-line.ts";
export { runTool } from "./cli/commands/call.ts";
export { ByteCache } from "./collections/byte-cache.ts";
export { type Group, groupBy } from "./collections/group-by.ts";
export {
  errorCode,
  hasStatus,
  isErrorOfKind,
  messageOf,
  toError,
  toFailure,
} from "./errors.ts";
export { createFile, expandHome, isFolder, replaceFile } from "./files.ts";
export { Once } from "./http/once.ts";
export { mapConcurrently } from "./http/quota.ts";
export { statusError } from "./http/reply.ts";
export { retryAfterMs } from "./http/retry.ts";
export { ReplyTooLarge } from "./http/transport.ts";
export { paragraphWithCall } from "./output/blocks.ts";
export { groupByPattern } from "./patterns/find-patterns.ts";
export { type Execution, execute } from "./pipeline/execute.ts";
export { callsFollowing, followWith, withoutStackTrace } from "./pipeline/next-steps.ts";
export { stripEscapes } from "./redact/escapes.ts";
export { finishMasks, MASK_MARKER } from "./redact/marker.ts";
export { nameOfField } from "./redact/names.ts";
export { maskByShape } from "./redact/redactor.ts";
export { hasUrlPassword } from "./redact/url-passwords.ts";
export { printLine, warn } from "./server/command.ts";
export { basicCredential, basicCredentials } from "./server/credentials.ts";
export {
  type ConnectionCheck,
  type ConnectionReport,
  checkConnections,
  describeCheck,
} from "./server/doctor.ts";
export type { Gateway, Prompt } from "./server/server.ts";
export type { Toolbox, ToolEntry } from "./server/toolbox.ts";
export { flagOf } from "./settings/setting.ts";
export { decodeText } from "./text/decode.ts";
export { formatBytes, formatRounded, oneLine } from "./text/format.ts";
export { isRecord, parseJson, parseRecord } from "./text/json.ts";
export { codeSpan, fence } from "./text/markdown.ts";
export { nearNames } from "./text/near-names.ts";
export { SafeRegex } from "./text/safe-regex.ts";
export { isUnspaced, searchTerms, splitWords, withoutAccents, wordParts } from "./text/words.ts";
export { DAY, HOUR, MINUTE, SECOND } from "./time/parse.ts";
export {
  formatRange,
  resolveWindow,
  toIsoRange,
  type WindowArguments,
  type WindowOptions,
} from "./time/range.ts";
export {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  toSummaryLine,
} from "./tool/evidence-text.ts";
export { listingOf, validateArguments } from "./tool/input.ts";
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
export { evidenceOf, needsOwnApproval } from "./tool/tool.ts";
