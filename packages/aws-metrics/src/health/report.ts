// A resource's health in words, and as evidence.
import {
  describeMovement,
  describeTarget,
  formatFigure,
  signalIn,
} from "@faultline-mcp/aws/internal";
import {
  type Blocks,
  bullets,
  code,
  countOf,
  type Evidence,
  type Finding,
  failed,
  type Lead,
  paragraph,
  type Symptom,
} from "@faultline-mcp/core";
import { formatRange, gapFrom } from "@faultline-mcp/core/internal";
import { partition, sortBy, uniqBy } from "es-toolkit";
import { chartOf, figuresOf, renderBaseline } from "../trend-text.ts";
import { type HealthMetric, isTroubled, type ResourceHealth } from "./assess.ts";
import { type Backend, suspectsAmong } from "./backends.ts";
import { clueOf, DEFINITIONS, isTrouble } from "./resources.ts";

export function renderHealth(health: ResourceHealth): Blocks {
  const { kind, resource, metrics, series, target_groups: groups = [] } = health;
  const [notable, steady] = partition(metrics, ({ moved, is_high }) => Boolean(moved ?? is_high));
  const [silent, read] = partition(
    steady.filter(({ failure }) => !failure),
    ({ peak }) => peak === undefined,
  );
  const silentNames = new Set(silent.map(({ name }) => name));
  for (const { name } of [...notable, ...read]) silentNames.delete(name);
  return [
    paragraph(
      `${DEFINITIONS[kind].noun} ${code(resource)}: **${verdictOf(health)}**. ${workIn(health)}` +
        `Read ${formatRange(health.range)} (${describeTarget(health)}).`,
    ),
    bullets(notable, {
      noun: "metrics",
      line: (metric) =>
        `${metric.label} ${whatItDid(metric)}: ${chartOf(series[metric.label] ?? [], health)}`,
    }),
    read.length > 0 &&
      paragraph(
        `Did not move: ${read.map((each) => `${each.label} (${figuresOf(each)})`).join("; ")}.`,
      ),
    silentNames.size > 0 && paragraph(`No data: ${[...silentNames].join(", ")}.`),
    groups.length > 0 &&
      paragraph(`Target groups: ${groups.map((name) => code(name)).join(", ")}.`),
    bullets(health.functions ?? [], { noun: "functions", line: describeBackend, maxChars: 1000 }),
    unread(health).map(({ what, failure }) => failed(what, failure)),
    renderBaseline(
      health,
      metrics.some(({ has_day_before }) => has_day_before),
      notable.length > 0,
    ),
  ];
}

function describeBackend({ name, moved }: Backend): string {
  return `It calls ${code(name)}${moved ? `, whose ${moved.join(" and ")} moved at the same time` : ""}.`;
}

function verdictOf({ status, metrics }: ResourceHealth): string {
  const labels = (test: (metric: HealthMetric) => unknown): string =>
    metrics
      .filter(test)
      .map(({ label }) => label)
      .join(", ");
  return {
    moved: `${labels(isTrouble)} moved`,
    high: `${labels(({ is_high }) => is_high)} high, with no onset in this range`,
    healthy: "no sign of trouble in its metrics",
    no_data: "no data in this range, so it was idle or not running",
    unknown: "not known, since some metrics could not be read",
  }[status];
}

/** `1,204 invocations, none failed. ` */
function workIn({ kind, work, status }: ResourceHealth): string {
  if (!work || status === "no_data") return "";
  const failures = work.failed === 0 ? "none" : formatFigure(work.failed);
  return `${countOf(Math.round(work.total), DEFINITIONS[kind].work ?? "")}, ${failures} failed. `;
}

function whatItDid(metric: HealthMetric): string {
  const { moved, unit, latest = 0, total } = metric;
  if (moved) return describeMovement(moved, unit);
  return total === undefined
    ? `stands at ${formatFigure(latest, unit)}`
    : `came to ${figuresOf(metric)}`;
}

function unread({ metrics, target_groups_failure, functions_failure }: ResourceHealth) {
  const failures = metrics.flatMap(({ failure }) => failure ?? []);
  const whose = (message: string): string =>
    metrics.flatMap(({ failure, label }) => (failure?.message === message ? label : [])).join(", ");
  return [
    ...uniqBy(failures, ({ message }) => message).map((failure) => ({
      what: whose(failure.message),
      failure,
    })),
    ...(target_groups_failure
      ? [{ what: "its target groups", failure: target_groups_failure }]
      : []),
    ...(functions_failure ? [{ what: "the API's functions", failure: functions_failure }] : []),
  ];
}

/** From what is noticed to what may explain it. */
const OUTSIDE_IN: (Symptom | undefined)[] = [
  "traffic",
  "backlog",
  "latency",
  "errors",
  "saturation",
  "throttles",
];

export function evidenceInHealth(health: ResourceHealth): Evidence {
  const { region, account, status, metrics, target_groups: groups = [] } = health;
  const suspects = suspectsAmong(health.functions ?? []);
  const toGroups = groups.map(
    (name): Lead => ({
      clue: { kind: "target_group", name, region, account },
      why: "a target group of the load balancer",
    }),
  );
  const leads = [...toGroups, ...suspects.leads];
  const findings = isTroubled(health) ? troubleIn(health) : calmIn(health);
  return {
    findings: findings.map((each, at) =>
      isTroubled(health) && at === findings.length - 1 ? { ...each, leads } : each,
    ),
    gaps: [
      ...unread(health).flatMap(({ what, failure }) => gapFrom(what, failure)),
      ...gapFrom("the day before", health.day_before_failure),
      ...(suspects.leftOut > 0
        ? [`Its ${countOf(suspects.leftOut, "less likely function")} went unread.`]
        : []),
    ],
    subject: isTroubled(health) ? clueOf(health, health) : undefined,
    window:
      status === "moved"
        ? { onset: metrics.find(({ moved }) => moved && !moved.began_earlier)?.moved?.onset }
        : undefined,
  };
}

function troubleIn(health: ResourceHealth): Finding[] {
  const { kind, resource, metrics, series, work, range } = health;
  const { noun, work: unitOfWork } = DEFINITIONS[kind];
  const context = metrics.filter((metric) => metric.moved && !isTrouble(metric));
  const lines = [
    workIn(health).trim(),
    ...context.map((each) => `${each.label} ${whatItDid(each)}.`),
  ].filter(Boolean);
  const troubles = metrics.filter((metric) => isTrouble(metric) || metric.is_high);
  return sortBy(troubles, [({ symptom }) => OUTSIDE_IN.indexOf(symptom)]).flatMap(
    (metric, at): Finding[] => {
      const what = `${metric.label} of ${noun} ${resource}`;
      const shared = at === 0 ? { lines } : { via: "in the same resource" };
      const [signal] = signalIn({ ...metric, series: series[metric.label] ?? [] }, what);
      const impact =
        work && metric.symptom === "errors" && work.failed > 0
          ? { ...work, noun: `${unitOfWork}s` }
          : undefined;
      if (signal) return [{ ...signal, ...(impact && { impact }), ...shared }];
      const summary = `${what} ${whatItDid(metric)} from ${formatRange(range)}, with no onset in that time.`;
      return [{ role: "failure", symptom: metric.symptom, summary, impact, ...shared }];
    },
  );
}

function calmIn(health: ResourceHealth): Finding[] {
  const { kind, resource, status, metrics, range } = health;
  if (status !== "healthy") return [];
  const figures = metrics
    .filter(({ peak }) => peak !== undefined)
    .slice(0, 4)
    .map((each) => `${each.label} ${figuresOf(each)}`);
  return [
    {
      role: "healthy",
      summary: `The metrics of ${DEFINITIONS[kind].noun} ${resource} show no trouble.`,
      isAsUsual: (health.work?.total ?? 0) > 0,
      read: `${workIn(health).slice(0, -2) || figures.join("; ")}, from ${formatRange(range)}`,
    },
  ];
}
