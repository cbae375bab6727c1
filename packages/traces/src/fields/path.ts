import { code, countOf, didYouMean, FaultlineError } from "@faultline-mcp/core";
import { nameOfField, parseJson } from "@faultline-mcp/core/internal";
import type { FieldNames } from "../model.ts";
import { decodePayload } from "../payload/json.ts";
import type { StepNode } from "../tree/build.ts";
import {
  findStep,
  isContainer,
  openScope,
  STEP_MARK,
  stepFields,
  type TraceScope,
} from "./scope.ts";

interface Segment {
  key: string;
  /** A key in brackets is whole, and is never joined to its neighbours. */
  bracketed: boolean;
}

const SEGMENT = /\.?(?:\[("(?:[^"\\]|\\.)*")\]|\['([^']*)'\]|\[(-?\d+)\]|([^.[]+))/y;
const PLAIN_KEY = /^[^\s.[\]\p{C}]+$/u;

/** Reads `a.b.0`, `a.b[0]` and `a["b.c"]`. */
function parsePath(path: string): Segment[] {
  const text = path.trim();
  const segments: Segment[] = [];
  for (let at = 0; at < text.length && text !== "."; at = SEGMENT.lastIndex) {
    SEGMENT.lastIndex = at;
    const [, json, quoted, index, plain] = SEGMENT.exec(text) ?? [];
    const key = json === undefined ? (quoted ?? index ?? plain) : parseJson(json);
    if (typeof key !== "string") {
      throw new FaultlineError(
        "invalid_input",
        `The path ${code(text)} is malformed at character ${at + 1}. Write it as a.b.0 or a["b.c"].`,
      );
    }
    segments.push({ key, bracketed: plain === undefined });
  }
  return segments;
}

/** A path that `parsePath` reads back as these keys, after `base`. */
export function formatPath(keys: readonly string[], base = ""): string {
  return keys.reduce((path, key) => {
    if (!PLAIN_KEY.test(key)) return `${path}[${JSON.stringify(key)}]`;
    return path === "" ? key : `${path}.${key}`;
  }, base);
}

const MOST_DOTS_IN_KEY = 16;
const MOST_KEYS_LISTED = 60;

/** A step as a value in a path. Its fields are read only when the path goes into it. */
export class StepLink {
  readonly node: StepNode;

  constructor(node: StepNode) {
    this.node = node;
  }
}

interface PathMatch {
  value: unknown;
  name: string;
  path: string;
  /** How many segments lead here. */
  used: number;
}

/** A key may hold dots: `a.b` reads `{ a: { b } }` where that exists, and else `{ "a.b" }`. */
export function resolvePath(scope: TraceScope, path: string): PathMatch {
  const segments = parsePath(path);
  let deepest = pathStart(scope, segments);
  const pending = [deepest];
  const found: PathMatch[] = [];
  for (let match = pending.pop(); match; match = pending.pop()) {
    if (match.used > deepest.used) deepest = match;
    if (match.used < segments.length) pending.push(...nextMatches(match, segments, scope.names));
    else found.push(match);
  }
  const literal = formatPath(segments.map(({ key }) => key));
  const match = found.length === 1 ? found[0] : found.find((each) => each.path === literal);
  if (match) return { ...match, value: followLink(match.value, scope.names) };
  if (found.length === 0) throw missingKey(deepest, segments[deepest.used]?.key ?? "", scope);
  const choices = found.slice(0, 5).map((each) => code(each.path));
  throw new FaultlineError("invalid_input", `The path is ambiguous. Use ${choices.join(" or ")}.`);
}

/** The steps whose content is needed: the one that a path leads into, or else all in the scope. */
export function stepIdsFor(scope: TraceScope, path?: string): string[] {
  if (path === undefined) return openScope(scope).nodes.map(({ step }) => step.id);
  const segments = parsePath(path);
  const { value, used } = pathStart(scope, segments);
  let node = value instanceof StepLink ? value.node : undefined;
  for (let at = used; segments[at]?.key === "children" && at + 1 < segments.length; at += 2) {
    node = (node?.children ?? openScope(scope).tree.roots).at(Number(segments[at + 1]?.key));
  }
  return node ? [node.step.id] : [];
}

function pathStart(scope: TraceScope, [first]: Segment[]): PathMatch {
  const { tree, start } = openScope(scope);
  if (first?.key.startsWith(STEP_MARK)) {
    const value = new StepLink(findStep(tree, first.key.slice(STEP_MARK.length)));
    return { value, name: "", path: formatPath([first.key]), used: 1 };
  }
  const value = start ? new StepLink(start) : { children: linksTo(tree.roots) };
  return { value, name: "", path: "", used: 0 };
}

function linksTo(nodes: readonly StepNode[]): StepLink[] {
  return nodes.map((node) => new StepLink(node));
}

function followLink(value: unknown, names: FieldNames): unknown {
  if (!(value instanceof StepLink)) return value;
  return { ...stepFields(value.node.step, names), children: linksTo(value.node.children) };
}

function nextMatches(
  from: PathMatch,
  segments: readonly Segment[],
  names: FieldNames,
): PathMatch[] {
  const parent = decodePayload(followLink(from.value, names));
  if (!isContainer(parent)) return [];
  const ahead = segments.slice(from.used, from.used + MOST_DOTS_IN_KEY + 1);
  return ahead.flatMap((_, last) => {
    const parts = ahead.slice(0, last + 1);
    if (last > 0 && parts.some(({ bracketed }) => bracketed)) return [];
    const key = fromEnd(parent, parts.map((part) => part.key).join("."));
    const own = Object.getOwnPropertyDescriptor(parent, key);
    if (!own?.enumerable || own.value === undefined) return [];
    const name = nameOfField(parent, key, from.name);
    const path = formatPath([key], from.path);
    return [{ value: own.value, name, path, used: from.used + parts.length }];
  });
}

/** `-1` is the last item of a list. */
function fromEnd(parent: object, key: string): string {
  return Array.isArray(parent) && /^-\d+$/.test(key) ? String(parent.length + Number(key)) : key;
}

function missingKey(
  { value, path }: PathMatch,
  key: string,
  { names, trace }: TraceScope,
): FaultlineError {
  const where = path === "" ? "The step" : code(path);
  const contents = describeKeys(decodePayload(followLink(value, names)), key);
  const caveat = trace.incomplete ? ` The trace is incomplete: ${trace.incomplete}` : "";
  return new FaultlineError("not_found", `${where} has no ${code(key)}. ${contents}${caveat}`);
}

function describeKeys(value: unknown, wanted: string): string {
  if (!isContainer(value)) return `It is ${value === null ? "null" : `a ${typeof value}`}.`;
  const keys = Object.keys(value);
  if (keys.length === 0) return "It is empty.";
  if (Array.isArray(value)) {
    return `It is a list of ${countOf(keys.length, "item")}, from 0 to ${keys.length - 1}.`;
  }
  const listed = keys.slice(0, MOST_KEYS_LISTED).map((key) => code(formatPath([key])));
  const rest = keys.length - listed.length;
  const more = rest > 0 ? ` and ${rest} more` : "";
  return `Its keys are ${listed.join(", ")}${more}.${didYouMean(wanted, keys)}`;
}
