import { Aws, awsSettings } from "@faultline-mcp/aws";
import { defineServer } from "@faultline-mcp/core";
import { HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { readServiceGraph } from "./client/graph.ts";
import { xray } from "./client/service.ts";
import { findFaultyService } from "./tools/find-faulty-service.ts";
import { getXrayTrace } from "./tools/get-xray-trace.ts";

/** Another server knows these by the same name, and a second match would make that name unclear. */
const NAMED_ELSEWHERE = /^(?:client$|AWS::(?:Lambda|StepFunctions|SQS|DynamoDB))/;

export const awsXrayServer = defineServer({
  name: "aws-xray",
  instructions: "find_faulty_service finds the dependency behind a slow or failing service.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  optional: true,
  carriedArguments: ["profile"],
  tools: [getXrayTrace, findFaultyService],
  startWith: ["get_xray_trace", "find_faulty_service"],
  connect: (settings, host) => new Aws(settings, host),
  async check(context) {
    const client = await context.service.client(xray, {});
    const end = context.startedAt;
    await readServiceGraph(client, context, { start: end - MINUTE, end });
    return `Reached ${client.source}.`;
  },
  async lookUp(clue, context, given) {
    if (clue.kind !== "name") return [];
    const client = await context.service.client(xray, given);
    const end = context.startedAt;
    const nodes = await readServiceGraph(client, context, { start: end - HOUR, end });
    const node = nodes.find(
      ({ Name, Type = "" }) =>
        Name.toLowerCase() === clue.name.toLowerCase() && !NAMED_ELSEWHERE.test(Type),
    );
    const { region } = client.target;
    return node
      ? [{ clue: { kind: "xray_service", name: node.Name, region }, why: "a service in X-Ray" }]
      : [];
  },
});
