import { targetInput } from "@faultline-mcp/aws";
import { lambdaService, parseFunction } from "@faultline-mcp/aws/internal";
import { arnIn } from "@faultline-mcp/clues";
import { defineTool, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { HOUR, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Inventory, withNearNames } from "../client/inventory.ts";
import { readFunction } from "../client/lambda.ts";
import { Reading } from "../client/reading.ts";
import { functionDiagnosis, type LambdaDiagnosis } from "../function/diagnose.ts";
import { evidenceInFunction, renderFunction } from "../function/present.ts";

export const diagnoseLambda = defineTool({
  name: "diagnose_lambda",
  description:
    "Lambda: why a function is failing, throttled, slow or not running. Gives errors by version, throttles against " +
    "reserved concurrency, duration against the timeout, memory, triggers that are off, and destinations.",
  effect: "read",
  input: {
    function_name: referenceInput.min(1).describe("Name, ARN or console link."),
    start_time: z.string().optional().describe("Default: 3h."),
    end_time: z.string().optional(),
    ...targetInput,
  },
  follows: {
    lambda_function(clue, window) {
      const arn = arnIn(clue, "lambda", `function:${clue.name}`);
      const named = arn
        ? { function_name: arn }
        : { function_name: clue.name, region: clue.region };
      return { ...named, start_time: window.start, end_time: window.end };
    },
  },

  async run(args, context: ToolContext<Inventory>): Promise<LambdaDiagnosis> {
    const range = resolveWindow(context, args, { defaultSpanMs: 3 * HOUR });
    const named = parseFunction(args.function_name.replace(/^\/aws\/lambda\//, ""));
    const { service } = context;
    const lambda = await service.clientFor(lambdaService, context, args, [named]);
    // By its bare name, it is the caller's own, like the metrics that are read beside it.
    const settings = await readFunction(lambda, context, named.name, named.qualifier).catch(
      (error) =>
        withNearNames(error, named.name, async () =>
          (await service.functions(context, lambda.target)).map(({ name }) => name),
        ),
    );
    return functionDiagnosis(new Reading(context, lambda.target, range), settings, named.qualifier);
  },

  render: renderFunction,
  evidence: evidenceInFunction,
  omitFromResult: ["series"],
});
