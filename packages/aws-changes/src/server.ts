import { Aws, awsSettings } from "@faultline-mcp/aws";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { cloudTrail } from "./client/services.ts";
import { TrailPages } from "./client/trail-pages.ts";
import { whatChanged } from "./tools/what-changed.ts";

export const awsChangesServer = defineServer({
  name: "aws-changes",
  instructions: "what_changed lists the AWS deploys and edits that came just before an incident.",
  settings: awsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  optional: true,
  carriedArguments: ["profile"],
  tools: [whatChanged],
  startWith: ["what_changed"],
  connect: (settings, host) => ({ aws: new Aws(settings, host), trailPages: new TrailPages() }),
  async check(context) {
    const trail = await context.service.aws.client(cloudTrail, {});
    const reply = z.object({ Events: z.array(z.unknown()) });
    await trail.send(context, "LookupEvents", { MaxResults: 1 }, reply);
    return `Reached ${trail.source}.`;
  },
});
