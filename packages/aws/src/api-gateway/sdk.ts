import {
  APIGatewayClient,
  GetResourcesCommand,
  GetRestApisCommand,
  GetStagesCommand,
} from "@aws-sdk/client-api-gateway";
import type { AwsSdk } from "../service.ts";
import type { RestOperation } from "./services.ts";

export const sdk: AwsSdk<RestOperation> = {
  Client: APIGatewayClient,
  commands: {
    GetResources: GetResourcesCommand,
    GetRestApis: GetRestApisCommand,
    GetStages: GetStagesCommand,
  },
};
