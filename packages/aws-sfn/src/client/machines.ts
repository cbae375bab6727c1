import type { NamedResource } from "@faultline-mcp/aws/internal";
import { code, didYouMean, type Failure, FaultlineError, paginate } from "@faultline-mcp/core";
import { isErrorOfKind, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Connection, includedData, PAGE_SIZE, withDataIfAllowed } from "./connection.ts";
import { isoTime, lenient, payload, text } from "./fields.ts";
import type { ExecutionRef, MachineRef } from "./names.ts";

export interface StateMachineSummary {
  name: string;
  arn: string;
  /** STANDARD or EXPRESS. */
  type?: string;
  creationDate?: string;
}

const summary = z
  .object({ stateMachineArn: z.string(), name: text, type: text, creationDate: isoTime })
  .transform(
    ({ stateMachineArn: arn, name, ...rest }): StateMachineSummary => ({
      name: name ?? arn.slice(arn.lastIndexOf(":") + 1),
      arn,
      ...rest,
    }),
  );

const listReply = z.object({ stateMachines: z.array(summary), nextToken: text });

const destination = z.object({ cloudWatchLogsLogGroup: lenient(z.object({ logGroupArn: text })) });

const machineReply = z.object({
  stateMachineArn: text,
  name: text,
  type: text,
  status: text,
  creationDate: isoTime,
  roleArn: text,
  definition: payload,
  revisionId: text,
  loggingConfiguration: lenient(
    z.object({
      level: text,
      includeExecutionData: lenient(z.boolean()),
      destinations: lenient(z.array(destination)),
    }),
  ),
  tracingConfiguration: lenient(z.object({ enabled: lenient(z.boolean()) })),
});

/** `definition` is JSON text, for `parseDefinition`. */
export type Machine = z.output<typeof machineReply> & {
  /** Why there is no `definition`: it is encrypted with a key that could not be used. */
  definition_failure?: Failure;
};

export function logGroupArnOf({
  loggingConfiguration,
}: Pick<Machine, "loggingConfiguration">): string | undefined {
  return loggingConfiguration?.destinations?.[0]?.cloudWatchLogsLogGroup?.logGroupArn;
}

export interface MachinePage {
  machines: StateMachineSummary[];
  next?: string;
}

export function machinePages({ sfn, call }: Connection): AsyncGenerator<MachinePage, void> {
  return paginate(sfn.source, async (nextToken) => {
    const input = { maxResults: PAGE_SIZE, nextToken };
    const reply = await sfn.send(call, "ListStateMachines", input, listReply);
    return { machines: reply.stateMachines, next: reply.nextToken };
  });
}

export async function listMachineNames(connection: Connection): Promise<NamedResource[]> {
  const all: NamedResource[] = [];
  for await (const { machines } of machinePages(connection)) {
    for (const { name, arn } of machines) all.push({ name, clue: { kind: "state_machine", arn } });
  }
  return all;
}

/** The ARN that was given, or else that of the state machine with this name. */
export async function findMachineArn(
  connection: Connection,
  { name, arn }: Pick<MachineRef, "name" | "arn">,
): Promise<string> {
  if (arn) return arn;
  const names: string[] = [];
  for await (const { machines } of machinePages(connection)) {
    const found = machines.find((machine) => machine.name === name);
    if (found) return found.arn;
    names.push(...machines.map((machine) => machine.name));
  }
  throw new FaultlineError(
    "not_found",
    `${connection.sfn.source} has no state machine named ${code(name)}.` +
      (didYouMean(name, names) || " Check the region, or see list_state_machines."),
  );
}

/** The state machine as it is today, or the version that the ARN names. */
export async function describeMachine({ sfn, call }: Connection, arn: string): Promise<Machine> {
  const { value: machine, dataFailure } = await withDataIfAllowed((withData) => {
    const input = { stateMachineArn: arn, ...includedData(withData) };
    return sfn.send(call, "DescribeStateMachine", input, machineReply);
  });
  // AWS sends `{}` for a definition that it leaves out.
  return dataFailure
    ? { ...machine, definition: undefined, definition_failure: dataFailure }
    : machine;
}

export interface MachineOfExecution extends Machine {
  /** AWS keeps no definition for an Express execution, so today's stands in and may differ. */
  isCurrent: boolean;
}

/** The definition that this execution ran. */
export async function machineOfExecution(
  connection: Connection,
  { arn, machineArn, isExpress }: ExecutionRef,
): Promise<MachineOfExecution> {
  if (isExpress) {
    const current = await describeMachine(connection, machineArn);
    if (current.definition_failure) throw toError(current.definition_failure);
    return { ...current, isCurrent: true };
  }
  const { sfn, call } = connection;
  const operation = "DescribeStateMachineForExecution";
  const machine = await sfn.send(call, operation, { executionArn: arn }, machineReply);
  return { ...machine, isCurrent: false };
}

/** How AWS refuses to list the executions of an Express state machine. */
export function isExpressRefusal(error: unknown): boolean {
  return (
    isErrorOfKind(error, "invalid_input") && /StateMachineTypeNotSupported/.test(error.message)
  );
}
