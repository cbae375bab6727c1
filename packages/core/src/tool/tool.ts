import type { Clue, ClueKind, ClueOf } from "@faultline-mcp/clues";
import type * as z from "zod";
import type { Call, ToolCall } from "../call/call.ts";
import type { Blocks } from "../output/blocks.ts";
import type { Evidence, IncidentWindow } from "./evidence.ts";

/** `read` changes nothing, `write` changes the user's files, `execute` runs the user's code. */
export type Effect = "read" | "write" | "execute";

/** A copy of text or JSON data with its secrets masked. `name` is what the value is called. */
export type Mask = <Data>(data: Data, name?: string) => Data;

export interface MaskingCall extends Call {
  /** Masks as the result will be. Use it before a cut, since half a secret is not recognised. */
  readonly mask: Mask;
  /** Masks what is to be sent to another service, even under --no-redact. */
  readonly maskOutgoing: Mask;
}

export interface ToolContext<Service> extends MaskingCall {
  readonly service: Service;
}

/** A picture for the model to look at. */
export interface ToolImage {
  mime_type: string;
  /** Bytes in a tool's data are neither masked nor printed. */
  bytes: Uint8Array;
}

export type InputShape = Record<string, z.ZodType>;

/** Arguments as a caller gives them. */
export type InputOf<Shape extends InputShape> = z.input<z.ZodObject<Shape, z.core.$strict>>;

/** Arguments after validation, with their defaults. */
export type ArgumentsOf<Shape extends InputShape> = z.output<z.ZodObject<Shape, z.core.$strict>>;

/** For each kind of clue that a tool can follow, the arguments that follow it, if any do. */
export type Follows<Input> = {
  [Kind in ClueKind]?: (clue: ClueOf<Kind>, window: IncidentWindow) => Input | undefined;
};

export interface Tool<
  Service = unknown,
  Name extends string = string,
  Shape extends InputShape = InputShape,
  Data extends object = object,
> {
  name: Name;
  /** Starts with the service's name and says when to use the tool. */
  description: string;
  effect: Effect;
  /** Every call costs money, although it only reads. */
  billed?: boolean;
  input: Shape;
  follows?: Follows<InputOf<Shape>>;
  /** It finds changes, not failures. `investigate` also asks it about the resource of a failed run. */
  findsChanges?: boolean;
  /** It reads a whole account and stops in time by itself, so `investigate` gives it longer. */
  takesLong?: boolean;
  /**
   * Arguments that take pasted text, which the tool masks before it sends any. Unless the server is
   * `local`, a configured credential in any other argument is refused.
   */
  pasted?: readonly string[];
  /** Returns plain JSON data, which core masks. A value is whole, or was masked before its cut. */
  run(args: ArgumentsOf<Shape>, context: ToolContext<Service>): Promise<Data>;
  render(data: Data, args: ArgumentsOf<Shape>): Blocks;
  /** For data that holds calls to make: a copy with each put through `route`, for this caller. */
  routeCalls?(data: NoInfer<Data>, route: (call: ToolCall) => ToolCall): NoInfer<Data>;
  /** A tighter budget for its text, which holds unless --max-output-chars is raised. */
  maxTextChars?: number;
  /** The pictures in the data. An MCP client gets them after the text, outside its budget. */
  images?(data: Data): ToolImage[];
  /** What it found, for a tool that may find nothing. The call log counts these. */
  found?(data: NoInfer<Data>): readonly unknown[];
  /** What the masked data shows and points at. A tool that `follows` clues gives `findings`. */
  evidence?(data: NoInfer<Data>, args: ArgumentsOf<Shape>): Evidence;
  /** Short for an `evidence` that has only `mentions`. A tool has one or the other. */
  clues?(data: Data, args: ArgumentsOf<Shape>): Clue[];
  /** Fields of the data that are only for `evidence`, such as a chart's series. */
  omitFromResult?: readonly string[];
}

/** A client approves tools by name, so such a tool is always listed, and never run through another. */
export function needsOwnApproval({ effect, billed = false }: Tool): boolean {
  return effect !== "read" || billed;
}

export function evidenceOf(tool: Tool, data: object, args: ArgumentsOf<InputShape>): Evidence {
  return tool.evidence?.(data, args) ?? { mentions: tool.clues?.(data, args) };
}

/** Infers the tool's types, and refuses a hook that would be ignored. */
export function defineTool<
  Service,
  const Name extends string,
  Shape extends InputShape,
  Data extends object,
>(tool: Tool<Service, Name, Shape, Data>): Tool<Service, Name, Shape, Data> {
  if (tool.evidence && tool.clues) {
    throw new TypeError(`${tool.name} has both evidence and clues. Return the clues as mentions.`);
  }
  return tool;
}
