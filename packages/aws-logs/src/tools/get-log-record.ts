import {
  type Aws,
  type AwsTarget,
  cloudWatchLogs,
  type LogsClient,
  logEventPages,
  parseLogGroups,
  readRecord,
  targetInput,
} from "@faultline-mcp/aws";
import {
  describeTarget,
  isInfrequentAccessRefusal,
  missingGroupMessage,
  preferName,
} from "@faultline-mcp/aws/internal";
import {
  type ArgumentsOf,
  again,
  type Call,
  code,
  defineTool,
  FaultlineError,
  formatTime,
  freeNameInput,
  paragraph,
  parseTime,
  passage,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import { isErrorOfKind, offsetArgument, toFailure } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { cluesInEvents, type EventData, toEventData } from "../event.ts";

export type LogRecord = AwsTarget & EventData;

const input = {
  log_record_pointer: z.string().optional().describe("A row's @ptr, or give the next four."),
  log_group_name: referenceInput.optional(),
  log_stream_name: freeNameInput.optional(),
  timestamp: z.string().optional(),
  event_id: referenceInput.optional(),
  offset: offsetArgument(10_000_000),
  ...targetInput,
};

export const getLogRecord = defineTool({
  name: "get_log_record",
  description:
    "CloudWatch Logs: read one whole event. Use it when a search or query cut a long one.",
  effect: "read",
  input,

  async run(args, context: ToolContext<Aws>): Promise<LogRecord> {
    if (args.log_record_pointer === undefined) return readById(args, context);
    const logs = await context.service.client(cloudWatchLogs, args);
    return readByPointer(logs, context, args.log_record_pointer.trim());
  },

  render: (record, { offset }) => [
    paragraph(
      `Event at ${record.timestamp} in ${record.log_group}, stream ${code(record.log_stream)} ` +
        `(${describeTarget(record)}).`,
    ),
    passage(record.message, { offset, resume: (next) => again({ offset: next }) }),
  ],
  clues: (record) => cluesInEvents([record], record),
});

async function readByPointer(logs: LogsClient, call: Call, pointer: string): Promise<LogRecord> {
  const { account, ...event } = await readRecord(logs, call, pointer);
  return { ...logs.target, ...(account && { account }), ...toEventData(event) };
}

async function readById(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<Aws>,
): Promise<LogRecord> {
  const { log_group_name: name, log_stream_name: stream, timestamp, event_id: id } = args;
  if (!name || !stream || !timestamp || !id) {
    throw new FaultlineError(
      "invalid_input",
      "Give log_record_pointer, or all of log_group_name, log_stream_name, timestamp and event_id.",
    );
  }
  const time = parseTime(timestamp, context.startedAt, "timestamp");
  const [named] = parseLogGroups(name);
  const logs = await context.service.clientFor(cloudWatchLogs, context, args, [named]);
  const group = await preferName(logs, context, named);
  const query = { group, stream, range: { start: time, end: time } };
  try {
    for await (const { events } of logEventPages(logs, context, query)) {
      const event = events.find((each) => each.id === id);
      if (event) return { ...logs.target, ...toEventData(event) };
    }
  } catch (error) {
    // In an Infrequent Access group, search_logs gives each event its pointer as its id.
    if (isInfrequentAccessRefusal(toFailure(error))) return readByPointer(logs, context, id);
    if (!isErrorOfKind(error, "not_found")) throw error;
    throw new FaultlineError("not_found", await missingGroupMessage(logs, context, group));
  }
  throw new FaultlineError(
    "not_found",
    `${logs.source} has no event ${code(id)} at ${formatTime(time)} in ${group.name}, ` +
      `stream ${code(stream)}. Copy these from search_logs; the event may also have expired.`,
  );
}
