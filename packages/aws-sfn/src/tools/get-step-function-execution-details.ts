import { type Aws, targetInput } from "@faultline-mcp/aws";
import { type Clue, findClues } from "@faultline-mcp/clues";
import { defineTool, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { readExecution } from "../client/record.ts";
import { resolveExecution } from "../client/resolve.ts";
import { type ExecutionDetails, readOverview, renderOverview } from "../details/overview.ts";
import {
  type ExecutionValue,
  FIELDS,
  listVisits,
  readValue,
  renderValue,
  renderVisits,
  type StateVisits,
} from "../details/visits.ts";
import { failureClues } from "../execution-window.ts";

type Result = ExecutionDetails | StateVisits | ExecutionValue;

export const getStepFunctionExecutionDetails = defineTool({
  name: "get_step_function_execution_details",
  description:
    "Step Functions: an execution's timeline, with durations and retries. Use state_name for a state's inputs and outputs.",
  effect: "read",
  input: {
    execution_arn: referenceInput.min(1).describe("ARN, link or machine:execution."),
    include_definition: z.boolean().default(false),
    state_name: z.string().optional(),
    event_id: z.int().min(0).max(1_000_000_000).optional().describe("One visit to a state."),
    field: z.enum(FIELDS).optional().describe("Read this value whole."),
    offset: offsetArgument(),
    ...targetInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<Result> {
    const { connection, ref } = await resolveExecution(context, args, args.execution_arn);
    if (args.field) return readValue(connection, ref, args.field, args);
    if (args.state_name === undefined && args.event_id === undefined) {
      return readOverview(connection, ref, args);
    }
    return listVisits(await readExecution(connection, ref), args, args.offset);
  },

  render(data, { offset }) {
    if ("field" in data) return renderValue(data, offset);
    return "timeline" in data ? renderOverview(data, offset) : renderVisits(data, offset);
  },

  clues(data): Clue[] {
    if ("field" in data) return [];
    if (!("timeline" in data)) return data.visits.flatMap(({ cause = "" }) => findClues(cause));
    return [...failureClues([data]), ...findClues(data.cause ?? "")];
  },
});
