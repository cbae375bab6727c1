import { isRecord, parseJson } from "@faultline-mcp/core/internal";

/** A whole definition, a Parallel's branch or a Map's body. */
export interface Flow {
  startAt?: string;
  states: State[];
}

/** One entry of Retry or Catch. */
export interface Handler {
  errorEquals: string[];
  /** Where a Catch goes. */
  next?: string;
  /** How often a Retry tries again, with the language's default. */
  maxAttempts: number;
}

export interface State {
  name: string;
  type: string;
  resource?: string;
  /** Parameters, or JSONata's Arguments. */
  parameters: Record<string, unknown>;
  retry: Handler[];
  catch: Handler[];
  /** A Parallel's branches, or a Map's one body. */
  flows: Flow[];
  /** Every field as it was written. */
  fields: Record<string, unknown>;
}

/** A state, and the Map and Parallel states around it, outermost first. */
export interface NestedState {
  state: State;
  parents: { state: State /** Which of its flows. */; branch: number }[];
}

const DEFAULT_MAX_ATTEMPTS = 3;

/** Reads the Amazon States Language, passing over what is malformed. Undefined without States. */
export function parseDefinition(text: string | undefined): Flow | undefined {
  const json = text === undefined ? undefined : parseJson(text);
  return isRecord(json) && isRecord(json.States) ? parseFlow(json) : undefined;
}

/** Every state, each before those inside it. */
export function* walkStates(
  flow: Flow,
  parents: NestedState["parents"] = [],
): Generator<NestedState, void> {
  for (const state of flow.states) {
    yield { state, parents };
    for (const [branch, inner] of state.flows.entries()) {
      yield* walkStates(inner, [...parents, { state, branch }]);
    }
  }
}

/** Whether every path from this state ends in a Fail state, whatever its Choices and tasks do. */
export function alwaysFails(name: string | undefined, states: Map<string, NestedState>): boolean {
  const reachable = new Set([name]);
  let canFail = false;
  for (const each of reachable) {
    const state = each === undefined ? undefined : states.get(each)?.state;
    // A state without a Next ends its flow well.
    if (!state) return false;
    canFail ||= state.type === "Fail";
    for (const next of nextStates(state)) reachable.add(next);
  }
  return canFail;
}

function nextStates({ type, fields, catch: catchers }: State): (string | undefined)[] {
  if (type === "Fail") return [];
  if (type !== "Choice") return [asString(fields.Next), ...catchers.map(({ next }) => next)];
  const targets = [...recordsIn(fields.Choices).map(({ Next }) => Next), fields.Default];
  return targets.flatMap((target) => asString(target) ?? []);
}

function parseFlow({ StartAt, States }: Record<string, unknown>): Flow {
  const states = Object.entries(isRecord(States) ? States : {}).flatMap(([name, fields]) =>
    isRecord(fields) ? [parseState(name, fields)] : [],
  );
  return { startAt: asString(StartAt), states };
}

function parseState(name: string, fields: Record<string, unknown>): State {
  const parameters = fields.Parameters ?? fields.Arguments;
  return {
    name,
    type: asString(fields.Type) ?? "Unknown",
    resource: asString(fields.Resource),
    parameters: isRecord(parameters) ? parameters : {},
    retry: recordsIn(fields.Retry).map(parseHandler),
    catch: recordsIn(fields.Catch).map(parseHandler),
    flows: recordsIn(fields.Branches ?? [fields.ItemProcessor ?? fields.Iterator]).map(parseFlow),
    fields,
  };
}

function parseHandler({ ErrorEquals, Next, MaxAttempts }: Record<string, unknown>): Handler {
  return {
    errorEquals: Array.isArray(ErrorEquals) ? ErrorEquals.map(String) : [],
    next: asString(Next),
    maxAttempts: typeof MaxAttempts === "number" ? MaxAttempts : DEFAULT_MAX_ATTEMPTS,
  };
}

export function recordsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
