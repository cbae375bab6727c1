import { GetCallerIdentityCommand, STSClient } from "@aws-sdk/client-sts";
import type { AwsSdk } from "../service.ts";

export const sdk: AwsSdk<"GetCallerIdentity"> = {
  Client: STSClient,
  commands: { GetCallerIdentity: GetCallerIdentityCommand },
};
