import { type Call, code, FaultlineError } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { EcsClient } from "./service.ts";

const options = z.record(z.string(), z.string()).optional();

const containerDefinition = z.looseObject({
  name: z.string(),
  image: z.string().optional(),
  essential: z.boolean().default(true),
  memory: z.number().optional(),
  logConfiguration: z.looseObject({ logDriver: z.string(), options }).optional(),
});

const taskDefinition = z.looseObject({
  taskDefinitionArn: z.string(),
  status: z.string().optional(),
  registeredAt: z.date().optional(),
  registeredBy: z.string().optional(),
  containerDefinitions: z.array(containerDefinition),
});

/** Under AWS's own field names, with environment values in clear text: never put it in a result. */
export type TaskDefinition = z.output<typeof taskDefinition>;
export type ContainerDefinition = z.output<typeof containerDefinition>;

const reply = z.object({ taskDefinition });

/** `name` is an ARN, `family:revision`, or a family, which means its latest active revision. */
export async function readTaskDefinition(
  ecs: EcsClient,
  call: Call,
  name: string,
): Promise<TaskDefinition> {
  try {
    const input = { taskDefinition: name };
    return (await ecs.send(call, "DescribeTaskDefinition", input, reply)).taskDefinition;
  } catch (error) {
    // ECS has no error of its own for a missing definition.
    const isMissing =
      isErrorOfKind(error, "invalid_input") && /Unable to describe task def/i.test(error.message);
    if (!isMissing) throw error;
    throw new FaultlineError(
      "not_found",
      `${ecs.source} has no task definition ${code(name)}. Check the name and the region; a family alone finds only active revisions.`,
    );
  }
}
