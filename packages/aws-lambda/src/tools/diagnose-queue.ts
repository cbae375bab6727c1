import { targetInput } from "@faultline-mcp/aws";
import { arnIn } from "@faultline-mcp/clues";
import { defineTool, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { HOUR, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Inventory, withNearNames } from "../client/inventory.ts";
import { Reading } from "../client/reading.ts";
import { findQueueUrl, parseQueue, readQueue, sqsService } from "../client/sqs.ts";
import { type QueueDiagnosis, queueDiagnosis } from "../queue/diagnose.ts";
import { evidenceInQueue, renderQueue } from "../queue/present.ts";

export const diagnoseQueue = defineTool({
  name: "diagnose_queue",
  description:
    "Lambda and SQS: why a queue backs up or a dead-letter queue fills. Gives depth and age, the source queue, the consuming " +
    "function, and the settings that cause redelivery. It never receives a message.",
  effect: "read",
  input: {
    queue: referenceInput.min(1).describe("Name, URL, ARN or console link."),
    start_time: z.string().optional().describe("Default: 3h."),
    end_time: z.string().optional(),
    ...targetInput,
  },
  follows: {
    queue(clue, window) {
      const arn = arnIn(clue, "sqs", clue.name);
      const named = arn ? { queue: arn } : { queue: clue.name, region: clue.region };
      return { ...named, start_time: window.start, end_time: window.end };
    },
  },

  async run(args, context: ToolContext<Inventory>): Promise<QueueDiagnosis> {
    const range = resolveWindow(context, args, { defaultSpanMs: 3 * HOUR });
    const named = parseQueue(args.queue);
    const { service } = context;
    const sqs = await service.clientFor(sqsService, context, args, [named]);
    const url = await findQueueUrl(sqs, context, named.name).catch((error) =>
      withNearNames(error, named.name, () => service.queues(context, sqs.target)),
    );
    const settings = await readQueue(sqs, context, url);
    return queueDiagnosis(new Reading(context, sqs.target, range), url, settings);
  },

  render: renderQueue,
  evidence: evidenceInQueue,
  omitFromResult: ["series"],
});
