import { awsSettings } from "@faultline-mcp/aws";
import { lambdaService } from "@faultline-mcp/aws/internal";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { Inventory, lookUpName } from "./client/inventory.ts";
import { diagnoseLambda } from "./tools/diagnose-lambda.ts";
import { diagnoseQueue } from "./tools/diagnose-queue.ts";

export const awsLambdaServer = defineServer({
  name: "aws-lambda",
  instructions:
    "diagnose_lambda explains a function's errors or throttles, diagnose_queue a backlog or dead letters.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  optional: true,
  carriedArguments: ["profile"],
  tools: [diagnoseLambda, diagnoseQueue],
  startWith: ["diagnose_lambda", "diagnose_queue"],
  connect: (settings, host) => new Inventory(settings, host),
  lookUp: async (clue, context, given) =>
    clue.kind === "name" ? lookUpName(context.service, context, clue.name, given) : [],
  async check(context) {
    const lambda = await context.service.client(lambdaService, {});
    const reply = z.object({ Functions: z.array(z.unknown()) });
    await lambda.send(context, "ListFunctions", { MaxItems: 1 }, reply);
    return `Reached ${lambda.source}.`;
  },
});
