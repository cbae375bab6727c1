import { asString, type Flow, recordsIn, type State, walkStates } from "./parse.ts";

/** A Mermaid flowchart, with a subgraph for each Map and Parallel. */
export function toMermaid(flow: Flow): string {
  const ids = new Map([...walkStates(flow)].map(({ state }, index) => [state, `s${index}`]));
  const first = flow.states.find(({ name }) => name === flow.startAt);
  const start = first ? [`start((Start)) --> ${ids.get(first)}`] : [];
  return ["flowchart TD", ...indent([...drawFlow(flow, ids), ...start])].join("\n");
}

function drawFlow({ states }: Flow, ids: Map<State, string>): string[] {
  const idByName = new Map(states.map((state) => [state.name, ids.get(state)]));
  const edges = states.flatMap((state) =>
    transitionsOf(state).flatMap(([arrow, next]) => {
      const to = idByName.get(asString(next) ?? "");
      return to ? [`${ids.get(state)} ${arrow} ${to}`] : [];
    }),
  );
  return [...states.flatMap((state) => drawState(state, ids)), ...edges];
}

function drawState(state: State, ids: Map<State, string>): string[] {
  const node = (open: string, close: string): string =>
    `${ids.get(state)}${open}${label(`${state.name} (${state.type})`)}${close}`;
  if (state.flows.length > 0) {
    const inside = state.flows.flatMap((flow) => drawFlow(flow, ids));
    return [`subgraph ${node("[", "]")}`, ...indent(inside), "end"];
  }
  if (state.type === "Choice") return [node("{", "}")];
  return [["Succeed", "Fail"].includes(state.type) ? node("([", "])") : node("[", "]")];
}

function transitionsOf({ fields, catch: catchers }: State): (readonly [string, unknown])[] {
  return [
    ["-->", fields.Next],
    ...recordsIn(fields.Choices).map(
      (rule, index) => [`-->|rule ${index + 1}|`, rule.Next] as const,
    ),
    ["-->|default|", fields.Default],
    ...catchers.map(
      ({ errorEquals, next }) =>
        [`-.->|${label(`catch ${errorEquals.join(", ")}`)}|`, next] as const,
    ),
  ];
}

/** A name may hold any character, and Mermaid reads several as syntax even within quotes. */
function label(text: string): string {
  return `"${text.replace(/["#<>&`|\p{Cc}]/gu, (character) => `#${character.charCodeAt(0)};`)}"`;
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
