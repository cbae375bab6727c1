import * as z from "zod";
import type { AwsService } from "../service.ts";

const identity = z.object({ Account: z.string() });

/** Says whose the credentials are, and needs no permission. */
export const securityTokenService: AwsService<"GetCallerIdentity"> = {
  name: "STS",
  iamPrefix: "sts",
  operations: { GetCallerIdentity: { concurrency: 4 } },
  listing: { operation: "GetCallerIdentity", input: {} },
  accountIn: (reply) => identity.safeParse(reply).data?.Account,
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
