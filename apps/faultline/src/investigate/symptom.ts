// What words say of a symptom, and which sort of trouble can explain which.
import type { Finding, Symptom } from "@faultline-mcp/core";

/** The narrowest first: "throttling errors" are throttles. */
const WORDS: [Symptom, RegExp][] = [
  ["throttles", /throttl|rate.?(?:limit|exceeded)|too.?many.?requests|throughput.?exceeded/i],
  ["latency", /\bslow|latenc|\bduration|sluggish|\bhang(?:s|ing)?\b|time[ds]?.?out|timing out/i],
  ["backlog", /backlog|back(?:ing|ed|s) up|piling|\bbehind\b|\blag(?:s|ging)?\b|\bstuck\b/i],
  ["saturation", /\bcpu|memory|\boom\b/i],
  ["errors", /fail|error|crash|broken|\bdown\b|\b5(?:xx|\d\d)s?\b/i],
];

/** For each symptom, the figures that can account for it, the likeliest first. */
const EXPLAINED_BY: Record<Symptom, Symptom[]> = {
  errors: ["errors", "throttles", "saturation", "latency", "backlog"],
  throttles: ["throttles", "saturation", "latency"],
  latency: ["latency", "throttles", "saturation", "backlog", "errors"],
  backlog: ["errors", "throttles", "latency", "saturation", "backlog"],
  saturation: ["saturation", "errors", "latency"],
  traffic: ["errors", "throttles", "latency", "backlog", "saturation"],
};

export function symptomIn(text: string | undefined): Symptom | undefined {
  return WORDS.find(([, words]) => words.test(text ?? ""))?.[0];
}

const ASKS_IF_WELL = [
  /\b(?:ok(?:ay)?|fine|healthy|good|alright|all right|well)\b[^.?]{0,40}\?/i,
  /\b(?:anything|something) (?:wrong|off|unusual)\b[^.?]{0,120}\?/i,
  /\bany (?:problem|issue|trouble)s?\b[^.?]{0,120}\?/i,
  /^(?:how is|how's|check|status of)\b/i,
];

/** As in "we just shipped it, is it ok?". Any other sentence takes it that something is wrong. */
export function asksIfWell(text: string): boolean {
  return ASKS_IF_WELL.some((words) => words.test(text)) && !symptomIn(text);
}

/** A name, an ARN or a link on its own says nothing of how the thing is doing. */
export function isBare(text: string): boolean {
  return !/\s/.test(text.trim());
}

/** Whether it only counts or measures trouble, and so leaves open why. */
export function isFigure(finding: Finding): boolean {
  return finding.role === "signal" || symptomOf(finding) !== undefined;
}

export function symptomOf(finding: Finding): Symptom | undefined {
  if (finding.role === "signal") return finding.signal.symptom;
  return finding.role === "failure" ? finding.symptom : undefined;
}

/** Traffic that stopped. The period in which it did may still hold a little. */
export function isSilence(finding: Finding): boolean {
  if (finding.role !== "signal") return false;
  const { symptom, from, to } = finding.signal;
  return symptom === "traffic" && to <= from / 20;
}

/**
 * 0 for the likeliest account of `symptom`, and undefined for none. An unknown figure comes last,
 * and so does traffic that stopped.
 */
export function fitOf(figure: Finding, symptom: Symptom = "errors"): number | undefined {
  const [own, accounts] = [symptomOf(figure), EXPLAINED_BY[symptom]];
  if (!own || isSilence(figure)) return accounts.length;
  return accounts.includes(own) ? accounts.indexOf(own) : undefined;
}
