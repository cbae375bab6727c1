import { execute, executeJob } from "./executions.ts";
import { type Invocation, invoke, type PythonError, tracebackOf, uuidOf } from "./functions.ts";
import type { Incident } from "./incident.ts";
import { awsEnvOf, type World } from "./world.ts";

const NO_RATE: PythonError = {
  type: "TaxError",
  message: "no VAT rate for region XI",
  frames: [["/var/task/tax.py", 14, "rate_for", "raise TaxError(NO_RATE.format(region))"]],
};

const NO_FONT: PythonError = {
  type: "OSError",
  message: "cannot open resource Inter.ttf",
  frames: [["/var/task/pdf.py", 8, "render", "font = truetype(FONT)"]],
};

const NO_LEDGER = "LedgerClosed: period 2024-11 takes no more entries";

/** Invoicing fails, in set-ups that differ from that of the refund incidents. */
export const BILLING_INCIDENTS = {
  "a bare trace id in JSON logs, with Langfuse as the only tracing": (world) => {
    world.env = { ...awsEnvOf(world.aws), ...world.langfuse.env, ...world.jira.env };
    const traceId = uuidOf("ledger").replaceAll("-", "");
    const start = world.ago(20);
    world.langfuse.store.addTrace({
      ...{ id: traceId, name: "invoice_agent", start: start + 50, error: "The agent gave up" },
      children: [{ name: "post_entry", type: "TOOL", error: NO_LEDGER }],
    });
    const lines = [JSON.stringify({ level: "INFO", message: "agent started", traceId })];
    const raises = { ...NO_RATE, type: "AgentError", message: "invoice 881 was not posted" };
    const { arn } = bill(world, "run-1", { start, format: "json", lines, raises });
    world.jira.store.add({ key: "FIN-1", summary: "Invoice 881 is missing", description: arn });
    return { clue: "FIN-1", cause: NO_LEDGER, facts: ["post_entry"] };
  },

  "a Data Center ticket that names a since-fixed execution, and today's in a comment": (world) => {
    world.env = { ...awsEnvOf(world.aws), ...world.dataCenter.env };
    const old = bill(world, "run-old", { start: world.ago(20_000), raises: NO_FONT });
    const { arn } = bill(world, "run-new", { raises: NO_RATE });
    const link = `https://us-east-1.console.aws.amazon.com/states/home?region=us-east-1#/v2/executions/details/${arn}`;
    world.jira.store.add({
      ...{ key: "FIN-2", summary: "Invoices fail", created: world.ago(19_990) },
      description: { wiki: `First seen in {{${old.arn}}}` },
      comments: [
        { body: "The font is in the layer now. Fixed.", created: world.ago(19_000) },
        { body: { wiki: `Red again: [today's run|${link}]` }, created: world.ago(5) },
      ],
    });
    return { clue: "FIN-2", cause: NO_RATE.message, facts: ["run-new"] };
  },

  "a child execution": (world) => {
    const { arn, call } = bill(world, "child-7", { raises: NO_RATE });
    const clue = executeJob(world, {
      ...{ machine: "month-end", name: "close-11", state: "Invoice" },
      ...{ resourceType: "states", resource: "startExecution.sync:2" },
      ...{ start: call.start - 500, end: call.start + 3000 },
      cause: { ExecutionArn: arn, Name: "child-7", Status: "FAILED" },
    });
    return { clue, cause: NO_RATE.message, facts: ["child-7", call.requestId] };
  },

  "an execution whose logs may not be read": (world) => {
    const { arn } = bill(world, "run-3", { raises: NO_RATE });
    for (const operation of ["FilterLogEvents", "GetLogEvents"]) world.aws.deny(operation);
    return { clue: arn, cause: NO_RATE.message, unchecked: /logs:FilterLogEvents/ };
  },

  "the same failure a second later, in another stream": (world) => {
    const { arn, call } = bill(world, "run-4", { raises: NO_RATE, lines: ["customer 4410"] });
    const twin = invoke(world, {
      ...{ ...call, requestId: uuidOf("twin"), start: call.start + 1000, environment: 1 },
      lines: ["customer 9902"],
    });
    const decoys = [twin.requestId, "customer 9902"];
    return { clue: arn, cause: NO_RATE.message, facts: ["customer 4410"], decoys };
  },

  "a ticket that links to another Jira, whose key is in use here too": (world) => {
    const { arn } = bill(world, "run-5", { raises: NO_FONT });
    world.jira.store.add({ key: "FIN-9", summary: "Invoices have no text", description: arn });
    const description = `Duplicate of ${world.bystander.url}/browse/FIN-9 at our supplier.`;
    world.jira.store.add({ key: "FIN-5", summary: "Card terminal is offline", description });
    return { clue: "FIN-5", cause: null, decoys: ["Inter.ttf"] };
  },

  "a ticket that says that it is no duplicate": (world) => {
    const { arn } = bill(world, "run-8", { raises: NO_FONT });
    world.jira.store.add({ key: "FIN-9", summary: "Invoices have no text", description: arn });
    const description = "Not a duplicate of FIN-9, though it reminds me of FIN-9.";
    world.jira.store.add({ key: "FIN-6", summary: "Totals look odd", description });
    return { clue: "FIN-6", cause: null, decoys: ["Inter.ttf"] };
  },

  "a link to another Jira, whose key is in use here too": (world) => {
    const { arn } = bill(world, "run-6", { raises: NO_FONT });
    world.jira.store.add({ key: "FIN-9", summary: "Invoices have no text", description: arn });
    return { clue: "https://supplier.example/browse/FIN-9", cause: null, decoys: ["Inter.ttf"] };
  },

  "a trace that failed a moment before, on a line of another request": (world) => {
    const { id } = world.langsmith.store.addTrace("invoices", {
      ...{
        name: "dunning_agent",
        start: world.ago(15.5),
        error: "QuotaError: no credits are left",
      },
    });
    const stamp = new Date(world.ago(15)).toISOString();
    const late = `[INFO]\t${stamp}\t${uuidOf("earlier")}\tuploaded trace_id=${id}`;
    const { arn } = bill(world, "run-7", { raises: NO_RATE, lines: [late] });
    return { clue: arn, cause: NO_RATE.message, decoys: ["QuotaError"] };
  },

  "a ticket's key and its stack trace, with only the knowledge base": (world) => {
    world.env = {};
    const message = "can't compare offset-naive and offset-aware datetimes";
    return {
      clue: `From FIN-12:\n${tracebackOf({ ...NO_RATE, type: "TypeError", message })}`,
      cause: message,
      certainty: /reported/,
      seenBefore: ["datetime-naive-and-aware-comparison"],
      unchecked: /FIN-12/,
    };
  },
} satisfies Record<string, Incident>;

function bill(
  world: World,
  name: string,
  given: Partial<Invocation>,
): { arn: string; call: Invocation } {
  const call = invoke(world, {
    ...{ functionName: "invoice", requestId: uuidOf(name), start: world.ago(15), durationMs: 2000 },
    ...given,
  });
  return { call, arn: execute(world, { machine: "billing", name, state: "Bill", calls: [call] }) };
}
