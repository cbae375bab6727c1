export type { Call, ToolCall } from "./call/call.ts";
export type { CallOptions } from "./call/deadline.ts";
export { productOf, runBin } from "./cli/bin.ts";
export { type Attempt, attempt, type ErrorKind, type Failure, FaultlineError } from "./errors.ts";
export { HttpClient, type HttpClientOptions, type OperationInput } from "./http/client.ts";
export { paginate } from "./http/pages.ts";
export { Quota, type QuotaLimits } from "./http/quota.ts";
export { jsonOf, parseReply } from "./http/reply.ts";
export { withRetries } from "./http/retry.ts";
export type { HttpRequest, HttpResponse } from "./http/transport.ts";
export { sendHttp } from "./http/transport.ts";
export { createLibrary, type Library, type LibraryOptions } from "./library.ts";
export type { McpServerLike } from "./mcp/tool-calls.ts";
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
export { findPatterns, type Pattern } from "./patterns/find-patterns.ts";
export type { ToolResult } from "./pipeline/execute.ts";
export type { CommandContext } from "./server/command.ts";
export { type Command, defineCommand } from "./server/command.ts";
export { defineServer, type Product, type Server, type ServerHost } from "./server/server.ts";
export type { Given, Setting, Settings, SettingValues } from "./settings/setting.ts";
export { abbreviate, countOf, formatDuration, formatNumber } from "./text/format.ts";
export { code } from "./text/markdown.ts";
export { didYouMean } from "./text/near-names.ts";
export { parseTime } from "./time/parse.ts";
export { formatTime, type IsoRange, resolveRange, type TimeRange } from "./time/range.ts";
export type * from "./tool/evidence.ts";

export { decodeCursor, encodeCursor } from "./tool/paging.ts";
export { freeNameInput, referenceInput } from "./tool/references.ts";
export {
  type ArgumentsOf,
  defineTool,
  type Mask,
  type MaskingCall,
  type Tool,
  type ToolContext,
  type ToolImage,
} from "./tool/tool.ts";
