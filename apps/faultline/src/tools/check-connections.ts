import { bullets, countOf, defineTool, paragraph, type ToolContext } from "@faultline-mcp/core";
import {
  type ConnectionReport,
  checkConnections as check,
  describeCheck,
  type Toolbox,
} from "@faultline-mcp/core/internal";

export const checkConnections = defineTool({
  name: "check_connections",
  description:
    "Faultline: checks each configured service with one cheap request. Use it when a tool is missing, or fails on credentials or settings; it says how to fix each.",
  effect: "read",
  input: {},
  run: (_args, context: ToolContext<Toolbox>): Promise<ConnectionReport> =>
    check(context.service, context),
  render: ({ checks }) => [
    paragraph(summaryOf({ checks })),
    bullets(checks, { noun: "servers", line: describeCheck }),
  ],
});

function summaryOf({ checks }: ConnectionReport): string {
  const on = checks.filter(({ status }) => status !== "off");
  const failing = on.filter(({ status }) => status === "failed").map(({ server }) => server);
  const outcome = failing.length > 0 ? `Failing: ${failing.join(", ")}` : "Nothing failed";
  return `Checked ${countOf(on.length, "server")}. ${outcome}.`;
}
