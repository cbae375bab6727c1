// Several tools read one resource. This orders what they found by what explains the symptom.
import { kindOf } from "@faultline-mcp/clues";
import type { Finding, Symptom } from "@faultline-mcp/core";
import { groupBy, MINUTE } from "@faultline-mcp/core/internal";
import { difference, sortBy } from "es-toolkit";
import { asksIfWell, fitOf, isBare, isFigure, symptomIn, symptomOf } from "./symptom.ts";
import { impactOf, isSameError, isSetAside, lineage, type Node, nodesUnder } from "./tree.ts";

/** How far a cause may seem to follow its effect, or an effect's example to precede its onset. */
const SLACK_MS = 15 * MINUTE;
/** Fewer of one error than this may be chance. */
const PATTERN = 3;
/** One failure does not account for so many in its caller. */
const WIDESPREAD = 20;
/** An error in this share of the work is trouble, however long it has been there. */
const PREVAILING_SHARE = 0.5;
const NOT_NEW = "nothing shows that it is new";

interface Reported {
  text: string;
  symptom: Symptom | undefined;
  errors: readonly string[];
}

/**
 * At each resource, puts the figure that best accounts for the symptom on top and the failures that
 * explain it beneath. The rest is set aside, with the reason.
 */
export function arrange(nodes: readonly Node[], reported: Reported): void {
  const places = groupBy(nodes, ({ asked }) => JSON.stringify(asked));
  for (const place of sortBy(places, [([first]) => lineage(first).length])) {
    const figures = place.filter((node) => isFigure(node.finding) && !node.finding.about);
    const isOutermost = ({ edge: { parent } }: Node): boolean =>
      !parent || !place.includes(parent) || figures.includes(parent);
    const failures = place.filter(
      (node) => node.role === "failure" && !isFigure(node.finding) && isOutermost(node),
    );
    const entry = lineage(figures[0] ?? failures[0]).findLast((node) => place.includes(node));
    if (!entry) continue;
    const above = lineage(entry.edge.parent).find(({ finding }) => isFigure(finding));
    const isLedTo = lineage(entry.edge.parent).some(({ role }) => role !== "healthy");
    const isComplaint = !asksIfWell(reported.text) && (isLedTo || !isBare(reported.text));
    const usual = isComplaint || above ? [] : figures.filter(isUsualErrorRate);
    const head = chooseHead(difference(figures, usual), above, reported.symptom);
    for (const node of usual) node.setAside = NOT_NEW;
    if (head) gatherUnder(head, figures, nodes);
    const hasPattern = failures.some(({ finding }) => isPattern(finding));
    const context = {
      head,
      above,
      hasPattern,
      isComplaint,
      caller: lineage(entry.edge.parent).find((node) => node.ownOnset && isPattern(node.finding)),
      isAsUsual: usual.length > 0 || place.some(({ finding }) => worksAsUsual(finding)),
    };
    for (const failure of failures) {
      const isQuoted = reported.errors.some((error) => isSameError(error, failure.finding.error));
      // A workflow that catches its step's errors has calm figures, and the step has not.
      const isAsUsual = context.isAsUsual && !nodesUnder(failure, nodes).some(showsRise);
      failure.setAside = isQuoted ? undefined : whyNoAccount(failure, { ...context, isAsUsual });
    }
    // A report, such as of the service behind a target group, leads on from the figure too.
    const reports = place.filter((node) => node.role === "report" && isOutermost(node));
    for (const node of head ? [...failures, ...reports] : []) {
      if (node.edge.parent === head || lineage(head).includes(node)) continue;
      node.edge = { parent: head, why: "of the same resource", guess: node.finding.guess };
    }
  }
}

function chooseHead(
  figures: readonly Node[],
  above: Node | undefined,
  asked: Symptom | undefined,
): Node | undefined {
  const symptom = above ? symptomOf(above.finding) : asked;
  // An alarm names its very figure. To a caller or a person, a refused call is an error too.
  const isExact = above !== undefined && !kindOf(above.asked).isResource && symptom === "errors";
  const rank = ({ finding, asked: read }: Node): number => {
    // Whatever an alarm watches is trouble to someone, even traffic.
    if (!kindOf(read).isResource && symptomOf(finding) === "traffic") return 0;
    // A person may well mistake the symptom.
    const fit = fitOf(finding, symptom) ?? (above ? undefined : fitOf(finding));
    const isRefusal = symptomOf(finding) === "throttles" && fit === 1 && symptom !== "latency";
    return isRefusal && !isExact ? 0 : (fit ?? Infinity);
  };
  const isLate = ({ finding }: Node): boolean =>
    onsetMs(finding) - onsetMs(above?.finding) > SLACK_MS;
  const [head] = sortBy(
    figures.filter((node) => rank(node) < Infinity && !isLate(node)),
    [
      // What has always been so does not explain an onset.
      ({ role }) => Number(role !== "signal" && above?.role === "signal"),
      rank,
      ({ finding }) => -(impactOf(finding)?.failed ?? 0),
      ({ finding }) => Number(!finding.summary.includes(`${impactOf(finding)?.failed} of`)),
      ({ finding }) => -finding.summary.length,
    ],
  );
  for (const node of figures) {
    if (node === head) continue;
    node.setAside = isLate(node) ? "it began later" : "it moved too, and explains less";
  }
  return head;
}

/** The head takes the place of the resource's other figures, and gets all that they led to. */
function gatherUnder(head: Node, figures: readonly Node[], nodes: readonly Node[]): void {
  head.edge = lineage(head).findLast((node) => figures.includes(node))?.edge ?? head.edge;
  for (const node of nodes) {
    const { parent } = node.edge;
    if (node === head || !parent || !figures.includes(parent) || isAbove(node, head)) continue;
    node.edge = { ...node.edge, parent: head };
  }
}

function isAbove(node: Node, other: Node): boolean {
  return lineage(other).includes(node);
}

interface Context {
  /** The resource's own figure, and the nearest on the way to the resource. */
  head: Node | undefined;
  above: Node | undefined;
  isAsUsual: boolean;
  /** One of the resource's failures is an error that keeps coming. */
  hasPattern: boolean;
  /** The query takes it that something is wrong. */
  isComplaint: boolean;
  /** The nearest error on the way to the resource that began at a known time. */
  caller: Node | undefined;
}

/** Why a failure that only time ties to the incident does not explain it, if it does not. */
function whyNoAccount(
  { finding: failure, ownOnset }: Node,
  { head, above, isAsUsual, hasPattern, isComplaint, caller }: Context,
): string | undefined {
  if (!failure.guess) return undefined;
  const figures = [head, above].flatMap((node) => (node && !isSetAside(node) ? node.finding : []));
  const symptoms = figures.map((figure) => symptomOf(figure) ?? "errors");
  const [nearest] = symptoms;
  const isOfThatSort = nearest !== undefined && symptomIn(failure.error) === nearest;
  if (nearest === "throttles" && !isOfThatSort) return "it does not explain throttling";
  if (caller && failure.error && !isSameError(failure.error, caller.finding.error)) {
    const apartMs = Math.abs(Date.parse(ownOnset ?? "") - Date.parse(caller.ownOnset ?? ""));
    if (!(apartMs <= SLACK_MS)) return "it did not begin with its caller's error";
  }
  if (isPattern(failure)) {
    const isBackground = !ownOnset && !nearest && !isComplaint && isMinority(failure);
    return isBackground ? NOT_NEW : undefined;
  }
  if (hasPattern) return "it is one run, and another error prevails";
  if (!nearest) return isAsUsual ? "the resource works as usual" : undefined;
  const isWidespread = ((above && impactOf(above.finding))?.failed ?? 0) >= WIDESPREAD;
  if (isAsUsual && !head && isWidespread) return "it is one run, and the resource works as usual";
  if (Date.parse(failure.time ?? "") < Math.min(...figures.map(onsetMs)) - SLACK_MS)
    return "it came before the onset";
  const isFailing = symptoms.some((symptom) => symptom === "errors" || symptom === "backlog");
  return isFailing || isOfThatSort || !failure.error
    ? undefined
    : `it does not explain the ${nearest}`;
}

function isPattern(failure: Finding): boolean {
  return failure.error !== undefined && (impactOf(failure)?.failed ?? 1) >= PATTERN;
}

/** Whether most of the work is known to be free of it. */
function isMinority(failure: Finding): boolean {
  const { failed = 0, total = 0 } = impactOf(failure) ?? {};
  return failed < total * PREVAILING_SHARE;
}

function isUsualErrorRate({ role, finding }: Node): boolean {
  return role === "failure" && symptomOf(finding) === "errors" && isMinority(finding);
}

function showsRise({ role, finding, ownOnset }: Node): boolean {
  return role === "signal" || (ownOnset !== undefined && isPattern(finding));
}

function worksAsUsual(finding: Finding): boolean {
  return finding.role === "healthy" && finding.isAsUsual === true;
}

function onsetMs(finding: Finding | undefined): number {
  return finding?.role === "signal" ? Date.parse(finding.signal.onset) : Number.NaN;
}
