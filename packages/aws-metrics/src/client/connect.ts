import { type Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { type CloudWatchClient, cloudWatch } from "@faultline-mcp/aws/internal";
import type { AwsPlace } from "@faultline-mcp/clues";
import type { ToolContext } from "@faultline-mcp/core";
import * as z from "zod";

/** A metric has no ARN, so its account is an argument. */
export const placeInput = {
  account: z
    .string()
    .refine((account) => /^\d{12}$/.test(account), "must be an AWS account's 12 digits")
    .optional(),
  ...targetInput,
};

export const windowInput = { start_time: z.string().optional(), end_time: z.string().optional() };

/** The client for a call. The place that an ARN or a link names wins over the arguments. */
export function connectFor(
  context: ToolContext<Aws>,
  { region, profile, account }: Partial<AwsTarget>,
  named: AwsPlace = {},
): Promise<CloudWatchClient> {
  const place = { region: named.region, account: named.account ?? account };
  return context.service.clientFor(cloudWatch, context, { region, profile }, [place]);
}
