import { type Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { describeTarget, notingProfile } from "@faultline-mcp/aws/internal";
import { defineTool, paragraph, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Resolved, resolveTarget } from "../client/resolve.ts";
import { cluesInDiagnosis } from "../diagnosis/clues.ts";
import {
  diagnoseExecution,
  diagnoseMachine,
  diagnoseMapRun,
  type Period,
} from "../diagnosis/diagnose.ts";
import { evidenceInDiagnosis } from "../diagnosis/evidence.ts";
import { renderDiagnosis } from "../diagnosis/render.ts";
import type { StepFunctionDiagnosis } from "../diagnosis/result.ts";
import { DEFAULT_WINDOW, hoursBackInput } from "../execution-window.ts";

type Result = StepFunctionDiagnosis & AwsTarget;

export const diagnoseStepFunction = defineTool({
  name: "diagnose_step_function",
  description:
    "Step Functions: why an execution failed, or where it waits. Start here. Gives the state, error, " +
    "input and retries, and follows the failure into child executions, ECS tasks and Lambda logs. " +
    "For a state machine, groups its recent failures.",
  effect: "read",
  input: {
    target: referenceInput.describe(
      "ARN or console link of an execution, Map Run or state machine, or a machine's name.",
    ),
    hours_back: hoursBackInput.describe("For a state machine."),
    start_time: z.string().optional().describe("In place of hours_back."),
    end_time: z.string().optional(),
    ...targetInput,
  },
  follows: {
    execution: ({ arn }) => ({ target: arn }),
    state_machine: ({ arn }, { start, end }) => ({ target: arn, start_time: start, end_time: end }),
  },

  async run(args, context: ToolContext<Aws>): Promise<Result> {
    const resolved = await resolveTarget(context, args, args.target);
    const { start, end } = resolveWindow(context, args, DEFAULT_WINDOW);
    const period = { since: start, until: args.end_time === undefined ? undefined : end };
    return { ...(await diagnose(resolved, period)), ...resolved.connection.sfn.target };
  },

  render: (result: Result) => [
    renderDiagnosis(result),
    paragraph(`Read in ${describeTarget(result)}.`),
  ],
  evidence: (result: Result) => ({
    ...notingProfile(result, evidenceInDiagnosis(result)),
    mentions: cluesInDiagnosis(result),
  }),
});

function diagnose(
  { connection, target }: Resolved,
  period: Period,
): Promise<StepFunctionDiagnosis> {
  if (target.kind === "execution") return diagnoseExecution(connection, target);
  if (target.kind === "map_run") return diagnoseMapRun(connection, target.arn);
  return diagnoseMachine(connection, target.arn, period);
}
