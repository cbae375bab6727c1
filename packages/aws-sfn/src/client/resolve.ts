import type { Aws, AwsTarget } from "@faultline-mcp/aws";
import { code, FaultlineError, type ToolContext } from "@faultline-mcp/core";
import { type Connection, connectTo } from "./connection.ts";
import { findMachineArn } from "./machines.ts";
import {
  type ExecutionRef,
  type MachineRef,
  type MapRunRef,
  parseExecutionArn,
  parseTarget,
} from "./names.ts";

export interface Resolved {
  connection: Connection;
  target: ExecutionRef | MapRunRef | (MachineRef & { arn: string });
}

/** Turns whatever a caller pasted into an ARN, and connects to its account and region. */
export async function resolveTarget(
  context: ToolContext<Aws>,
  given: Partial<AwsTarget>,
  text: string,
): Promise<Resolved> {
  const target = parseTarget(text);
  const connection = await connectTo(context, given, target);
  if (target.kind === "state_machine") {
    return { connection, target: { ...target, arn: await findMachineArn(connection, target) } };
  }
  if (target.kind !== "execution_name") return { connection, target };
  const machineArn = await findMachineArn(connection, { name: target.machine });
  const arn = `${machineArn.replace(":stateMachine:", ":execution:")}:${target.name}`;
  const execution = parseExecutionArn(arn);
  if (execution) return { connection, target: execution };
  throw new FaultlineError("upstream", `${connection.sfn.source} sent a malformed ARN.`);
}

/** The same for a tool that takes a state machine. An execution stands for its own. */
export async function resolveMachine(
  context: ToolContext<Aws>,
  given: Partial<AwsTarget>,
  text: string,
): Promise<{ connection: Connection; arn: string }> {
  const { connection, target } = await resolveTarget(context, given, text);
  return { connection, arn: target.kind === "execution" ? target.machineArn : target.arn };
}

/** The same for a tool that takes an execution. */
export async function resolveExecution(
  context: ToolContext<Aws>,
  given: Partial<AwsTarget>,
  text: string,
): Promise<{ connection: Connection; ref: ExecutionRef }> {
  const { kind } = parseTarget(text);
  if (kind === "execution" || kind === "execution_name") {
    const { connection, target } = await resolveTarget(context, given, text);
    if (target.kind === "execution") return { connection, ref: target };
  }
  throw new FaultlineError(
    "invalid_input",
    `${code(text)} does not identify an execution. Give its ARN, its console link or ` +
      "machine:execution. list_step_function_executions finds those.",
  );
}
