import { Aws, awsSettings, targetInput } from "@faultline-mcp/aws";
import { listedRecently, matchName } from "@faultline-mcp/aws/internal";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { connectTo } from "./client/connection.ts";
import { listMachineNames, machinePages } from "./client/machines.ts";
import { diagnoseStepFunction } from "./tools/diagnose-step-function.ts";
import { getStateMachineDefinition } from "./tools/get-state-machine-definition.ts";
import { getStepFunctionExecutionDetails } from "./tools/get-step-function-execution-details.ts";
import { listStateMachines } from "./tools/list-state-machines.ts";
import { listStepFunctionExecutions } from "./tools/list-step-function-executions.ts";
import { searchStepFunctionExecutions } from "./tools/search-step-function-executions.ts";

export const awsSfnServer = defineServer({
  name: "aws-sfn",
  instructions:
    "For Step Functions, start with diagnose_step_function: give it an execution or a state " +
    "machine. get_step_function_execution_details has the timeline and any state's data. Times are UTC.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  carriedArguments: ["profile"],
  tools: [
    diagnoseStepFunction,
    listStateMachines,
    getStateMachineDefinition,
    listStepFunctionExecutions,
    getStepFunctionExecutionDetails,
    searchStepFunctionExecutions,
  ],
  startWith: ["diagnose_step_function"],
  connect: (settings, host) => new Aws(settings, host),
  close: (aws) => aws.close(),
  async check(context) {
    const connection = await connectTo(context, {});
    await machinePages(connection).next();
    return `Reached ${connection.sfn.source}.`;
  },
  async lookUp(clue, context, given) {
    if (clue.kind !== "name") return [];
    const connection = await connectTo(context, z.object(targetInput).parse(given));
    const machines = await listedRecently(connection.sfn, () => listMachineNames(connection));
    return matchName(clue.name, machines);
  },
});
