import { type Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import { awsPlace, type Clue, findClues, parseArn } from "@faultline-mcp/clues";
import {
  again,
  type Blocks,
  code,
  defineTool,
  FaultlineError,
  failed,
  fields,
  paragraph,
  passage,
  quote,
  section,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { offsetArgument, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { describeMachine, logGroupArnOf } from "../client/machines.ts";
import { resolveMachine } from "../client/resolve.ts";
import {
  definitionText,
  describeDefinition,
  quoteDefinition,
  type StateMachineDefinition,
} from "../definition/describe.ts";
import { toMermaid } from "../definition/mermaid.ts";
import { parseDefinition } from "../definition/parse.ts";
import { machineInput } from "../execution-window.ts";

export interface StateMachineDescription extends StateMachineDefinition, AwsTarget {
  mermaid?: string;
}

/** One long text of a state machine, which is read from an offset. */
export interface StateMachinePart extends AwsTarget {
  arn: string;
  part: (typeof PARTS)[number];
  value: string;
}

const PARTS = ["definition", "graph", "calls"] as const;

export const getStateMachineDefinition = defineTool({
  name: "get_state_machine_definition",
  description:
    "Step Functions: a state machine's current definition and the resources it calls. Use it to see what a workflow does.",
  effect: "read",
  input: {
    state_machine_arn: machineInput,
    include_graph: z.boolean().default(false).describe("Add a Mermaid graph."),
    part: z.enum(PARTS).optional().describe("Read only this, from offset."),
    offset: offsetArgument(),
    ...targetInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<StateMachineDescription | StateMachinePart> {
    const { part } = args;
    if (args.offset > 0 && !part) {
      throw new FaultlineError("invalid_input", "offset counts within a part. Give part too.");
    }
    const { connection, arn } = await resolveMachine(context, args, args.state_machine_arn);
    const machine = await describeMachine(connection, arn);
    if (part && machine.definition_failure) throw toError(machine.definition_failure);
    const wantsGraph = args.include_graph || part === "graph";
    const flow = wantsGraph ? parseDefinition(machine.definition) : undefined;
    const { target } = connection.sfn;
    const whole = { ...describeDefinition(machine, arn), mermaid: flow && toMermaid(flow) };
    return part ? { arn, part, value: partText(whole, part), ...target } : { ...whole, ...target };
  },

  render(data, { offset }) {
    if (!("part" in data)) return renderMachine(data);
    return [
      paragraph(`The ${data.part} of ${code(data.arn)}${data.value ? ":" : ": none."}`),
      passage(data.value, { offset, resume: (next) => again({ offset: next }) }),
    ];
  },

  clues: (data) => ("part" in data ? [] : cluesInMachine(data)),
});

function partText(
  machine: StateMachineDefinition & { mermaid?: string },
  part: StateMachinePart["part"],
): string {
  if (part === "calls") return machine.calls.map((call) => JSON.stringify(call)).join("\n");
  return part === "graph" ? (machine.mermaid ?? "") : definitionText(machine);
}

function renderMachine(machine: StateMachineDescription): Blocks {
  const { level = "OFF", includeExecutionData } = machine.loggingConfiguration ?? {};
  const data = includeExecutionData ? "with" : "without";
  const groupArn = logGroupArnOf(machine);
  return [
    paragraph(`State machine ${code(machine.arn)} as it is now (${describeTarget(machine)}).`),
    machine.definition_failure && failed("its definition", machine.definition_failure),
    fields({
      Type: machine.type,
      Status: machine.status,
      Created: machine.creationDate,
      Role: machine.roleArn,
      Logging: groupArn ? `${level}, ${data} execution data, to ${groupArn}` : level,
      "X-Ray tracing": machine.tracingConfiguration?.enabled ? "on" : undefined,
    }),
    section(
      "Calls",
      table(machine.calls, {
        noun: "calls",
        fenced: true,
        columns: {
          State: ({ inside, state }) => [...inside, state].join(" > "),
          Action: ({ action }) => action,
          Target: ({ target, chosen_by }) => (chosen_by ? `at run time: ${chosen_by}` : target),
        },
        resume: () => again({ part: "calls" }),
      }),
    ),
    section(
      "Graph",
      quote(machine.mermaid, { language: "mermaid", whole: again({ part: "graph" }) }),
    ),
    section("Definition", quoteDefinition(machine, again({ part: "definition" }))),
  ];
}

function cluesInMachine(machine: StateMachineDescription): Clue[] {
  const { arn, region, resources, calls } = machine;
  const functions = calls.flatMap(({ action, target = "", role }): Clue[] => {
    if (!action.startsWith("lambda:")) return [];
    if (parseArn(target)) return findClues(target);
    const [, named, name] = /^(?:(\d{12}):function:)?([\w-]+)$/.exec(target) ?? [];
    const account = named ?? parseArn(role ?? arn)?.account;
    // A role that is picked while it runs could be of any account.
    if (!name || (role && !account)) return [];
    return [{ kind: "lambda_function", name, ...awsPlace({ region, account }) }];
  });
  const others = [...resources.step_functions, logGroupArnOf(machine) ?? ""];
  return [
    { kind: "state_machine", arn },
    ...functions,
    ...others.flatMap((text) => findClues(text)),
  ];
}
