import { lambdaStream } from "../aws/lambda-logs.ts";
import { execute } from "./executions.ts";
import { invoke, uuidOf } from "./functions.ts";
import type { Incident } from "./incident.ts";
import { AGENT_GAVE_UP, stageRefundRun } from "./refunds.ts";
import type { World } from "./world.ts";

const CONSOLE = "https://us-east-1.console.aws.amazon.com";

/** One failure, entered from its ticket, execution, request or trace, and with some services off. */
export const REFUND_INCIDENTS = {
  "a ticket's key": (world) => {
    const { truth, requestId } = stageRefundRun(world);
    const facts = ["SUP-212", "nightly-0412", "DecideRefund", requestId, "issue_refund"];
    return { ...truth, clue: "SUP-212", facts };
  },

  "a ticket's link": (world) => ({
    ...stageRefundRun(world).truth,
    clue: `${world.jira.env.JIRA_HOST}/browse/SUP-212`,
  }),

  "an execution's ARN": (world) => {
    const { truth, arn } = stageRefundRun(world);
    return { ...truth, clue: arn };
  },

  "an execution's console link": (world) => {
    const { truth, arn } = stageRefundRun(world);
    return {
      ...truth,
      clue: `${CONSOLE}/states/home?region=us-east-1#/v2/executions/details/${arn}`,
    };
  },

  "a function's log group and a request id": (world) => {
    const { truth, requestId } = stageRefundRun(world);
    return { ...truth, clue: `/aws/lambda/refund-agent RequestId: ${requestId}` };
  },

  "a function and a request id, in a sentence": (world) => {
    const { truth, requestId } = stageRefundRun(world);
    return { ...truth, clue: `Lambda function refund-agent failed, request id ${requestId}` };
  },

  "a LangSmith link": (world) => {
    const { truth, traceId } = stageRefundRun(world);
    const { workspaceId, projects } = world.langsmith.store;
    const project = `https://smith.langchain.com/o/${workspaceId}/projects/p/${projects[0]?.id}`;
    return { ...truth, clue: `${project}/r/${traceId}?trace_id=${traceId}` };
  },

  "a ticket linked to an unrelated one, whose own execution failed": (world) => {
    const { truth, arn } = stageRefundRun(world);
    const links = [{ type: "Relates" as const, to: "OPS-31" }];
    world.jira.store.add({ key: "SUP-213", summary: "Refunds stuck", description: arn, links });
    addExportTicket(world);
    return { ...truth, clue: "SUP-213", decoys: ["PermissionError", "export-0409"] };
  },

  "tickets that name each other": (world) => {
    const { truth, arn } = stageRefundRun(world);
    const { store } = world.jira;
    store.add({ key: "SUP-214", summary: "No refund yet", description: "Duplicate of SUP-215." });
    store.add({ key: "SUP-215", summary: "Refund missing", description: `As in SUP-214: ${arn}` });
    const { cause, decoys } = truth;
    return { clue: "SUP-214", cause, decoys, certainty: /fact|guess/ };
  },

  "a ticket that names a succeeded execution first": (world) => {
    const { truth, arn } = stageRefundRun(world);
    const description = `This one was fine: ${addGoodRun(world)}\nThis one was not: ${arn}`;
    world.jira.store.add({ key: "SUP-216", summary: "Refunds stopped", description });
    return { ...truth, clue: "SUP-216" };
  },

  "an invocation that logs another request's trace id after its own": (world) => {
    const { truth, arn } = stageRefundRun(world);
    const { id } = world.langsmith.store.addTrace("refund-agent", {
      name: "fraud_check",
      start: world.ago(90),
      error: "QuotaError: no credits are left",
    });
    const message = `exporter: retrying an upload from an earlier request, trace_id=${id}\n`;
    const line = { message, timestamp: world.ago(45) + 22_500, stream: lambdaStream() };
    world.aws.logs.store.add("/aws/lambda/refund-agent", [line]);
    const { cause, seenBefore } = truth;
    return { clue: arn, cause, seenBefore, decoys: ["QuotaError"] };
  },

  "a tracing service that is down": (world) => {
    const { truth } = stageRefundRun(world);
    world.langsmith.inject({ status: 500, json: { detail: "Internal Server Error" } });
    return { clue: "SUP-212", cause: AGENT_GAVE_UP, decoys: truth.decoys, unchecked: /LangSmith/i };
  },

  "a ticket service that hangs": (world) => {
    const { truth, arn } = stageRefundRun(world);
    world.jira.inject("hang");
    const seenBefore = ["refund-amount-with-thousands-separator"];
    return { ...truth, clue: arn, seenBefore, unchecked: /Jira/i };
  },

  "an execution that succeeded, on a night when another failed": (world) => {
    stageRefundRun(world);
    return { clue: addGoodRun(world), cause: null, decoys: ["A-1044", "B-77"] };
  },
} satisfies Record<string, Incident>;

function addGoodRun(world: World): string {
  const call = invoke(world, {
    ...{ functionName: "refund-agent", requestId: uuidOf("request C-5"), environment: 2 },
    ...{ start: world.ago(44.7), durationMs: 3000, lines: ["refunded 12.00 EUR"] },
  });
  return execute(world, {
    ...{ machine: "refunds", name: "manual-0412", map: "EachOrder", state: "DecideRefund" },
    calls: [call],
  });
}

function addExportTicket(world: World): void {
  const call = invoke(world, {
    ...{ functionName: "ledger-export", requestId: uuidOf("export") },
    ...{ start: world.ago(300), durationMs: 900 },
    raises: {
      type: "PermissionError",
      message: "[Errno 13] Permission denied: '/mnt/ledger'",
      frames: [["/var/task/export.py", 9, "handler", "out = open(LEDGER, 'w')"]],
    },
  });
  const arn = execute(world, {
    machine: "ledger",
    name: "export-0409",
    state: "Export",
    calls: [call],
  });
  world.jira.store.add({ key: "OPS-31", summary: "Ledger export fails", description: arn });
}
