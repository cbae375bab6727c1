export { labelRequests } from "./call-log/scope.ts";
export { runBin } from "./cli/bin.ts";
export { type Command, defineCommand } from "./cli/command.ts";
export { readInput } from "./cli/input.ts";
export { productOf } from "./cli/product.ts";
export { runCommandLine } from "./cli/run.ts";
export { runTool } from "./cli/run-tool.ts";
export { type CommandContext, printLine, warn } from "./cli/terminal.ts";
export { ByteCache } from "./collections/byte-cache.ts";
export { type Group, groupBy } from "./collections/group-by.ts";
export { batchesOf, sumBy, uniqueBy } from "./collections/lists.ts";
export { type Attempt, attempt } from "./errors/attempt.ts";
export {
  type ErrorKind,
  errorCode,
  type Failure,
  FaultlineError,
  hasStatus,
  isErrorOfKind,
  messageOf,
  toError,
  toFailure,
} from "./errors/error.ts";
export { expandHome, isFolder } from "./files/paths.ts";
export { createFile, replaceFile } from "./files/write.ts";
export { HttpClient, type HttpClientOptions, type OperationInput } from "./http/client.ts";
export type { HttpRequest, HttpResponse } from "./http/message.ts";
export { Once } from "./http/once.ts";
export { paginate } from "./http/pages.ts";
export { mapConcurrently, Quota, type QuotaLimits } from "./http/quota.ts";
export { jsonOf, parseReply, statusError } from "./http/reply.ts";
export { retryAfterMs, withRetries } from "./http/retry.ts";
export { sendHttp } from "./http/transport.ts";
export { createLibrary, type Library, type LibraryOptions } from "./library/library.ts";
export type { McpServerLike } from "./mcp/mount.ts";
export {
  again,
  type Block,
  type Blocks,
  type Continuation,
  failed,
  fields,
  heading,
  paragraph,
  partial,
  passage,
  quote,
  section,
} from "./output/blocks.ts";
export type { Truncation } from "./output/fit-json.ts";
export { bullets, cards, quotedLines, table } from "./output/lists.ts";
export { code, codeSpan, fence } from "./output/markdown.ts";
export { findPatterns, type Pattern } from "./patterns/find-patterns.ts";
export { groupByPattern } from "./patterns/group-by-pattern.ts";
export { type CallOptions, sleep, untilAborted, withDeadline } from "./pipeline/deadline.ts";
export { type Execution, execute, type ToolResult } from "./pipeline/execute.ts";
export { brief, callsFollowing, followWith } from "./pipeline/next-steps.ts";
export { stripEscapes } from "./redact/escapes.ts";
export { finishMasks, MASK_MARKER } from "./redact/marker.ts";
export { nameOfField } from "./redact/names.ts";
export { hasUrlPassword } from "./redact/url-passwords.ts";
export { basicCredential, basicCredentials } from "./server/credentials.ts";
export {
  type ConnectionCheck,
  type ConnectionReport,
  checkConnections,
  describeCheck,
} from "./server/doctor.ts";
export { defineServer, type Product, type Server, type ServerHost } from "./server/server.ts";
export type { Toolbox } from "./server/toolbox.ts";
export type { Given, Setting, Settings, SettingValues } from "./settings/setting.ts";
export { decodeText } from "./text/decode.ts";
export { escapeRegex } from "./text/escape-regex.ts";
export { countOf, formatBytes, formatDuration, formatNumber } from "./text/format.ts";
export { isRecord, parseJson, parseRecord } from "./text/json.ts";
export { didYouMean, nearNames } from "./text/near-names.ts";
export { SafeRegex } from "./text/safe-regex.ts";
export { abbreviate, oneLine } from "./text/slice.ts";
export { DAY, HOUR, MINUTE, parseTime, SECOND } from "./time/parse.ts";
export {
  formatRange,
  formatTime,
  type IsoRange,
  resolveRange,
  type TimeRange,
  toIsoRange,
} from "./time/range.ts";
export { type Call, formatCall, type ToolCall } from "./tool/call.ts";
export { decodeCursor, encodeCursor } from "./tool/cursor.ts";
export type { Evidence, Finding, Lead, TimedStep } from "./tool/evidence.ts";
export {
  errorKeyLines,
  errorLead,
  gapFrom,
  keyLines,
  toSummaryLine,
} from "./tool/evidence-text.ts";
export type { Mask, MaskingCall } from "./tool/tool.ts";
export {
  type ArgumentsOf,
  defineTool,
  type Tool,
  type ToolContext,
  type ToolImage,
} from "./tool/tool.ts";
