import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";

export const checks: InstallChecks = {
  calls: [
    callInIncident(
      "a Langfuse link, to a trace that recovers from its first error",
      "get_trace_detail",
      (link) => ({ traceId: new URL(link).pathname.split("/").at(-1) }),
    ),
  ],
  typedUse: ["createLangfuse", "().getTraceDetail({ traceId: $ })"],
};
