import { type Aws, targetInput } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import {
  again,
  code,
  defineTool,
  freeNameInput,
  paragraph,
  passage,
  type ToolContext,
} from "@faultline-mcp/core";
import { DAY, offsetArgument, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { xray } from "../client/service.ts";
import { traceArguments } from "../links.ts";
import {
  openSegment,
  outlineSegments,
  parseTraceId,
  rangeAround,
  readSegments,
  type XraySegment,
  type XrayTraceOutline,
} from "../trace/read.ts";
import { evidenceInXrayTrace, renderTrace } from "../trace/report.ts";

export type XrayTraceResult = XrayTraceOutline | XraySegment;

export const getXrayTrace = defineTool({
  name: "get_xray_trace",
  description:
    "X-Ray: where one request failed or spent its time. Gives the failing or slowest segment with its " +
    "exception, then an outline.",
  effect: "read",
  input: {
    trace_id: freeNameInput.min(1).describe("Id, trace header or console link."),
    segment_id: freeNameInput.optional().describe("Read this segment whole."),
    offset: offsetArgument(),
    start_time: z.string().optional().describe("For Transaction Search, if the id holds no time."),
    end_time: z.string().optional(),
    ...targetInput,
  },
  follows: {
    xray_trace(clue, { start, end }) {
      if (clue.isUnsampled) return undefined;
      const isDated = rangeAround(clue.id, Date.now()) !== undefined;
      return { ...traceArguments(clue), ...(!isDated && { start_time: start, end_time: end }) };
    },
    // Of the ids that name no vendor, X-Ray's are those that start with a recent time.
    trace: ({ id, vendor }) =>
      !vendor && /^[0-9a-f]{32}$/i.test(id) && rangeAround(parseTraceId(id).id, Date.now())
        ? { trace_id: id }
        : undefined,
  },
  omitFromResult: ["timings"],

  async run(args, context: ToolContext<Aws>): Promise<XrayTraceResult> {
    const trace = parseTraceId(args.trace_id);
    const supplied = rangeAround(trace.id, context.startedAt);
    const range = resolveWindow(context, args, { defaultSpanMs: DAY, supplied });
    const client = await context.service.clientFor(xray, context, args, [trace]);
    const segments = await readSegments(client, context, trace, range);
    return args.segment_id
      ? { ...client.target, ...openSegment(trace.id, args.segment_id, segments, context) }
      : outlineSegments(trace.id, segments, client.target, {
          mask: context.mask,
          offset: args.offset,
        });
  },

  render: (result, { offset }) =>
    "document" in result
      ? [
          paragraph(
            `Segment ${code(result.segment_id)} of trace ${result.trace_id}, without its subsegments:`,
          ),
          passage(result.document, { offset, resume: (next) => again({ offset: next }) }),
        ]
      : renderTrace(result),
  evidence: (result) =>
    "document" in result ? {} : notingProfile(result, evidenceInXrayTrace(result)),
});
