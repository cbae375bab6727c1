import { APIGatewayClient, GetRestApisCommand } from "@aws-sdk/client-api-gateway";
import type { AwsSdk } from "../service.ts";

export const sdk: AwsSdk<"GET"> = {
  Client: APIGatewayClient,
  commands: { GET: GetRestApisCommand },
};
