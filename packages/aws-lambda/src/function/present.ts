// A function's diagnosis as text and as evidence.
import { notingProfile } from "@faultline-mcp/aws/internal";
import { awsPlace, type Clue, findClues } from "@faultline-mcp/clues";
import {
  type Blocks,
  bullets,
  code,
  countOf,
  type Evidence,
  type Finding,
  fields,
  formatDuration,
  formatNumber,
  type Lead,
  section,
  table,
} from "@faultline-mcp/core";
import { formatRange, keyLines } from "@faultline-mcp/core/internal";
import { type AsyncSettings, qualifiedName } from "../client/lambda.ts";
import { gapsOf, renderDiagnosis, toFinding } from "../problem.ts";
import type { LambdaDiagnosis, Traffic } from "./diagnose.ts";
import { describeBatching, shortArn } from "./triggers.ts";

export function describeTraffic({ invocations, errors, throttles, longest_ms }: Traffic): string {
  const longest = invocations > 0 ? `, longest run ${formatDuration(longest_ms)}` : "";
  return `${countOf(invocations, "invocation")}, ${countOf(errors, "error")}, ${countOf(throttles, "throttle")}${longest}`;
}

function verdict({ status, function: { name }, traffic }: LambdaDiagnosis): string {
  const subject = `Lambda function ${code(name)}`;
  if (status === "idle") return `${subject} was not invoked in this range.`;
  if (traffic?.invocations === 0) return `${subject} has no metrics for this range yet.`;
  if (status === "unknown" || !traffic) return `Whether ${subject} is healthy could not be told.`;
  const usual =
    traffic.errors + traffic.throttles > 0 ? " Those failures are few, and did not rise." : "";
  return `${subject} looks healthy: ${describeTraffic(traffic)}.${usual}`;
}

export function renderFunction(diagnosis: LambdaDiagnosis): Blocks {
  const { function: settings, traffic, reports, versions = [], triggers = [] } = diagnosis;
  const { reserved_concurrency: reserved, status } = diagnosis;
  const concurrency = [
    traffic && `peak ${formatNumber(traffic.peak_concurrency)}`,
    reserved !== undefined && `${reserved ?? "none"} reserved`,
  ];
  const used = reports?.fullest
    ? `; up to ${reports.fullest.used_mb} MB used in the last ${countOf(reports.invocations, "invocation")}`
    : "";
  return renderDiagnosis(diagnosis, verdict(diagnosis), [
    fields({
      "All versions": status !== "healthy" && traffic ? describeTraffic(traffic) : undefined,
      Concurrency: concurrency.filter(Boolean).join(", "),
      [`Version ${settings.version}`]: `${settings.runtime ?? "container image"}, timeout ${settings.timeout_s} s`,
      Memory: `${settings.memory_mb} MB${used}`,
      "Dead letters": settings.dead_letter_target && code(shortArn(settings.dead_letter_target)),
      Asynchronous: diagnosis.async?.map(describeAsync).join("; "),
    }),
    versions.length > 1 &&
      table(versions, {
        noun: "versions",
        columns: {
          Version: ({ version }) => version,
          Invocations: ({ invocations }) => formatNumber(invocations),
          Errors: ({ errors }) => formatNumber(errors),
        },
      }),
    section("Triggers", [
      bullets(triggers, {
        noun: "triggers",
        line: (trigger) => `${code(shortArn(trigger.source))}: ${describeBatching(trigger)}`,
      }),
    ]),
  ]);
}

function describeAsync({ function_arn, retries, on_failure, on_success }: AsyncSettings): string {
  return [
    `${code(qualifiedName(function_arn))} has ${countOf(retries, "retry", "retries")}`,
    on_failure && `failures go to ${code(shortArn(on_failure))}`,
    on_success && `results go to ${code(shortArn(on_success))}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Findings form a chain, and a function's problems need not, so the lesser ones are only lines. */
export function evidenceInFunction(diagnosis: LambdaDiagnosis): Evidence {
  const { status, function: settings, problems, triggers = [], range } = diagnosis;
  const [problem, ...lesser] = problems;
  const leads = leadsFrom(diagnosis);
  const lines = keyLines(lesser.map(({ summary }) => summary));
  const finding: Finding = problem
    ? { ...toFinding(problem, diagnosis), lines, leads }
    : {
        role: "healthy",
        summary: verdict(diagnosis),
        read: formatRange(range),
        isAsUsual: status === "healthy",
      };
  const queues = [settings.dead_letter_target, ...triggers.map(({ source }) => source)];
  const log: Clue = { kind: "log_group", name: settings.log_group, ...awsPlace(diagnosis) };
  return notingProfile(diagnosis, {
    findings: status === "unknown" ? [] : [finding],
    gaps: gapsOf(diagnosis),
    mentions: problem
      ? [...leads.map(({ clue }) => clue), log, ...findClues(queues.join(" "))]
      : [],
  });
}

function leadsFrom(diagnosis: LambdaDiagnosis): Lead[] {
  const { function: settings, problems, reports } = diagnosis;
  const kind = problems[0]?.kind;
  if (!reports?.latest_fault || (kind !== "timeouts" && kind !== "out_of_memory")) return [];
  const { request_id: requestId, time } = reports.latest_fault;
  const request = { requestId, time, functionName: settings.name, ...awsPlace(diagnosis) };
  return [{ clue: { kind: "lambda_request", ...request }, why: "the latest to end that way" }];
}
