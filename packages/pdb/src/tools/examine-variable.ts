import {
  type Blocks,
  code,
  defineTool,
  formatNumber,
  paragraph,
  quote,
  quotedLines,
  type ToolContext,
} from "@faultline-mcp/core";
import { continueByOffset, offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Examined } from "../model.ts";
import { renderOutput } from "../render/report.ts";
import { variableLine } from "../render/stop.ts";
import type { NewOutput, SessionFacts } from "../report.ts";
import type { Sessions } from "../sessions.ts";
import { sessionId } from "./inputs.ts";

export type ExaminedValue = Examined & SessionFacts & NewOutput;

export const examineVariable = defineTool({
  name: "examine_variable",
  description:
    "Python debugger: the type and value of a variable or an expression in the selected frame. Use it for a value that a stop shows cut: it pages through long texts, lists and dicts.",
  effect: "execute",
  input: {
    variable_name: z.string().min(1).describe("A name or any expression."),
    include_attrs: z.boolean().default(false),
    offset: offsetArgument(1e12).describe("The first item or character."),
    session_id: sessionId,
  },
  async run(args, context: ToolContext<Sessions>): Promise<ExaminedValue> {
    const { variable_name: expression, offset, include_attrs: attributes } = args;
    const session = context.service.get(args.session_id);
    await session.requireStop(context);
    const examined = await session.debugger.examine(context, { expression, offset, attributes });
    return {
      ...session.facts,
      ...examined,
      value: context.mask(examined.value, expression),
      items: examined.items?.map((item) => ({
        ...item,
        value: context.mask(item.value, /^\[?\d+\]?$/.test(item.name) ? expression : item.name),
      })),
      ...session.takeOutput(),
    };
  },
  render(examined, { offset }): Blocks {
    const { expression, type, length, attributes = [] } = examined;
    const size = length === undefined ? "" : `, length ${formatNumber(length)}`;
    return [
      paragraph(
        `${code(expression)}: ${code(type)}${size}${offset > 0 ? `, from offset ${offset}` : ""}`,
      ),
      renderPage(examined, offset),
      attributes.length > 0 && [
        paragraph("Attributes:"),
        quotedLines(attributes, { noun: "attributes", line: variableLine }),
      ],
      renderOutput(examined),
    ];
  },
});

function renderPage({ value, items, next_offset }: ExaminedValue, offset: number): Blocks {
  const { resume, more } = continueByOffset(offset, next_offset);
  if (!items?.length)
    return [quote(value), quotedLines([], { noun: "characters", line: String, more })];
  return quotedLines(items, {
    noun: "items",
    line: variableLine,
    resume,
    more,
  });
}
