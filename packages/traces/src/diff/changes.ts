import { createHash } from "node:crypto";
import { nameOfField, UUID } from "@faultline-mcp/core/internal";
import { formatPath } from "../fields/path.ts";
import { isContainer, stepFields, type TraceValue, walk } from "../fields/scope.ts";
import type { FieldNames, Step } from "../model.ts";
import { decodePayload } from "../payload/json.ts";

export interface TraceChange {
  aspect: "model" | "parameters" | "tools" | "prompt" | "input" | "error" | "output";
  /** From the step. A side that lacks the path is absent. */
  path: string;
  a?: TraceValue;
  b?: TraceValue;
  /** How many values differ in this aspect. This is the first. */
  count: number;
}

/** In the order shown: what a step was given, then what came of it. */
const ASPECTS = ["model", "parameters", "tools", "prompt", "input", "error", "output"] as const;

interface Side {
  step: Step;
  names: FieldNames;
}

/** For each aspect that differs, its first differing value. */
export function changesBetween(inA: Side, inB: Side): TraceChange[] {
  const [a, b] = [comparedValues(inA.step, inA.names), comparedValues(inB.step, inB.names)];
  const differing = [
    ...[...a.values()].filter(({ path, text }) => b.get(path)?.text !== text),
    ...[...b.values()].filter(({ path }) => !a.has(path)),
  ];
  return ASPECTS.flatMap((aspect) => {
    const leaves = differing.filter((leaf) => leaf.aspect === aspect);
    const leaf = mostTelling(leaves);
    if (!leaf) return [];
    const { path } = leaf;
    const [own, other] = a.has(path) ? [a, b] : [b, a];
    const rivals = other.has(path) ? [] : leaves.filter((each) => !own.has(each.path));
    const keys = replacedAt(leaf, rivals, a.has(path) ? inB : inA);
    if (keys) {
      return [
        {
          aspect,
          path: formatPath(keys),
          a: valueAt(inA, keys),
          b: valueAt(inB, keys),
          count: leaves.length,
        },
      ];
    }
    return [
      {
        aspect,
        path,
        a: namedValue(a.get(path)),
        b: namedValue(b.get(path)),
        count: leaves.length,
      },
    ];
  });
}

/**
 * For a value that one side lacks: the deepest place that both have, if the other side holds
 * something else there. Otherwise the value was simply added or removed.
 */
function replacedAt({ keys }: Leaf, rivals: readonly Leaf[], other: Side): string[] | undefined {
  for (let length = keys.length; length > 0 && rivals.length > 0; length--) {
    const place = keys.slice(0, length);
    if (!valueAt(other, place)) continue;
    const isReplaced = rivals.some((rival) =>
      place.every((key, index) => rival.keys[index] === key),
    );
    return isReplaced ? place : undefined;
  }
  return undefined;
}

function valueAt({ step, names }: Side, keys: readonly string[]): TraceValue | undefined {
  let at: TraceValue = { name: "", value: stepFields(step, names) };
  for (const key of keys) {
    if (!isContainer(at.value)) return undefined;
    const value = decodePayload(Reflect.get(at.value, key));
    if (value === undefined || value === null) return undefined;
    at = { name: nameOfField(at.value, key, at.name), value };
  }
  return at;
}

/** An error's text says more than the status, and content more than an empty string or a label. */
function mostTelling(leaves: readonly Leaf[]): Leaf | undefined {
  const isTelling = ({ name, value }: Leaf): boolean =>
    value !== "" && !/^(?:status|id|lc|type|role)$/.test(name);
  return leaves.find(isTelling) ?? leaves[0];
}

function namedValue(leaf: Leaf | undefined): TraceValue | undefined {
  return leaf && { name: leaf.name, value: leaf.value };
}

type Aspect = TraceChange["aspect"];

interface Leaf extends TraceValue {
  aspect: Aspect;
  path: string;
  keys: string[];
  /** The value as it is compared. */
  text: string;
}

/** Digests of what a step was given and of what came of it. */
interface Fingerprint {
  given: string;
  result: string;
}

/** These differ in every run. Other ids, such as a customer's, may be the very difference. */
const VOLATILE_KEY =
  /^(?:(?:tool_?call|tool_use|call|run|trace|span|request|response|message)_?id|created(?:_?at)?|timestamp|(?:start|end)_?time|system_fingerprint)$/i;

/** Tokens are compared in the totals. */
const USAGE_KEY = /^(?:token_?)?usage(?:_metadata)?$/i;

const VOLATILE_TEXT = new RegExp(
  [
    UUID,
    String.raw`\b(?=\d*[a-f])[\da-f]{16,}\b`,
    String.raw`\b(?:call|toolu|msg|resp|chatcmpl|req|fc|rs)[_-][a-z\d]{16,}`,
    String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
    String.raw`\b0x[\da-f]{8,}`,
  ].join("|"),
  "gi",
);

const TOOLS_KEY = /^(?:tools|functions|tool_?definitions)$/i;
const PARAMETERS_KEY = /^(?:invocation_params|model_?parameters)$/i;

const VOLATILE = "\0";

export function withoutVolatile(text: string): string {
  return text.replace(VOLATILE_TEXT, VOLATILE);
}

/** Where a position in `withoutVolatile(text)` is in the text itself. */
export function originalPosition(text: string, position: number): number {
  let original = position;
  for (const { 0: match, index } of text.matchAll(VOLATILE_TEXT)) {
    if (index >= original) break;
    original += match.length - VOLATILE.length;
  }
  return original;
}

function isResult(aspect: Aspect): boolean {
  return aspect === "output" || aspect === "error";
}

/** The values that are compared, by path. A null counts as absent. */
function comparedValues(step: Step, names: FieldNames): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>();
  const visit = (value: unknown, keys: readonly string[], name: string): void => {
    const aspect =
      isContainer(value) || value === null ? undefined : changeAspect(keys, step, names);
    if (!aspect) return;
    const path = formatPath(keys);
    const text = typeof value === "string" ? `"${withoutVolatile(value)}` : String(value);
    leaves.set(path, { aspect, path, keys: [...keys], name, value, text });
  };
  walk(stepFields(step, names), visit, isVolatile);
  return leaves;
}

function isVolatile(key: string, value: unknown): boolean {
  if (isContainer(value)) return USAGE_KEY.test(key);
  return typeof value !== "boolean" && VOLATILE_KEY.test(key);
}

function changeAspect(keys: readonly string[], step: Step, names: FieldNames): Aspect | undefined {
  const [field, second = ""] = keys;
  if (field === names.output) return "output";
  if (field === names.error || field === "status") return "error";
  if (field === "model") return "model";
  if (field === names.input) {
    if (step.kind !== "llm") return "input";
    return TOOLS_KEY.test(second) ? "tools" : "prompt";
  }
  if (keys.some((key) => TOOLS_KEY.test(key))) return "tools";
  if (!keys.some((key) => PARAMETERS_KEY.test(key))) return undefined;
  return /^model(?:_name)?$/.test(keys.at(-1) ?? "") && step.model ? undefined : "parameters";
}

export function stepFingerprint(step: Step, names: FieldNames): Fingerprint {
  const [given, result] = [createHash("sha256"), createHash("sha256")];
  const leaves = [...comparedValues(step, names).values()].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
  for (const { aspect, path, text } of leaves) {
    (isResult(aspect) ? result : given).update(`${path}\n${text}\n`);
  }
  return { given: given.digest("base64"), result: result.digest("base64") };
}
