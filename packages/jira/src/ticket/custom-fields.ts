import { isRecord } from "@faultline-mcp/core/internal";
import type { Issue } from "../client/wire.ts";
import { toMarkdown } from "../rich-text/markdown.ts";
import type { JiraCustomField } from "./model.ts";
import { at, listAt, textAt } from "./values.ts";

/** Types that hold Jira's own bookkeeping. */
const INTERNAL_TYPE =
  /:(?:gh-lexo-rank|gh-global-rank|gh-epic-color|jsw-issue-color|timeinstatus)$/;
/** The same by value: a rank, an unset rank, times in status, and development summaries. */
const INTERNAL_VALUE =
  /^(?:\d\|[a-z\d]+:[a-z\d]*$|9223372036854775807$|\d+_\*:\*_|\{\}$|\{summaryBean=)/;
/** Data Center sends a sprint as the text of a Java object. */
const SPRINT = /^com\.atlassian\.greenhopper\.service\.sprint\.Sprint@/;
const LABELS = ["displayName", "value", "name", "title", "key"];

/** The custom fields that say something, in the order of their names. */
export function customFieldsOf({ fields, names, schema }: Issue): JiraCustomField[] {
  return Object.entries(fields)
    .flatMap(([id, raw]) => {
      const type = schema?.[id]?.custom ?? "";
      if (!id.startsWith("customfield_") || INTERNAL_TYPE.test(type)) return [];
      const isRich = type.endsWith(":textarea") || (typeof raw === "string" && raw.includes("\n"));
      const value = isRich ? toMarkdown(raw) : describe(raw);
      return value?.trim() ? [{ id, name: names?.[id] ?? id, value }] : [];
    })
    .sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return value.map(describe).filter(Boolean).join(", ");
  if (isRecord(value)) return describeObject(value);
  return typeof value === "string" ? describeText(value) : String(value ?? "");
}

function describeText(text: string): string {
  if (INTERNAL_VALUE.test(text)) return "";
  if (SPRINT.test(text)) {
    const name = /[[,]name=(.{0,300}?)(?:,[a-z]\w*=|\]$)/.exec(text)?.[1];
    return name ? withState(name, /[[,]state=(\w+)/.exec(text)?.[1]) : text;
  }
  // Cloud's development summary repeats itself as JSON.
  return /^\{(\w+=\{.{0,1000}?\}), json=\{/.exec(text)?.[1] ?? text;
}

function describeObject(value: Record<string, unknown>): string {
  if (value.type === "doc") return toMarkdown(value) ?? "";
  if ("completedCycles" in value) return describeSla(value);
  if (isRecord(value.requestType)) return describeObject(value.requestType);
  const label = LABELS.map((name) => textAt(value, name)).find(Boolean);
  if (label) {
    return [withState(label, textAt(value, "state")), describe(value.child)]
      .filter(Boolean)
      .join(" > ");
  }
  return Object.entries(value)
    .filter(([name]) => name !== "self" && name !== "_links")
    .flatMap(([name, part]) => {
      const text = describe(part);
      return text ? `${name}: ${text}` : [];
    })
    .join("; ");
}

function describeSla(sla: Record<string, unknown>): string {
  const cycle = sla.ongoingCycle ?? listAt(sla, "completedCycles").at(-1);
  if (!cycle) return "";
  if (at(cycle, "breached") === true) return "breached";
  return sla.ongoingCycle ? "open, not breached" : "met";
}

function withState(name: string, state: string | null | undefined): string {
  return state ? `${name} (${state.toLowerCase()})` : name;
}
