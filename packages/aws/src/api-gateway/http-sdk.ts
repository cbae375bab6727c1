import {
  ApiGatewayV2Client,
  GetIntegrationsCommand,
  GetStagesCommand,
} from "@aws-sdk/client-apigatewayv2";
import type { AwsSdk } from "../service.ts";
import type { HttpOperation } from "./services.ts";

export const sdk: AwsSdk<HttpOperation> = {
  Client: ApiGatewayV2Client,
  commands: { GetIntegrations: GetIntegrationsCommand, GetStages: GetStagesCommand },
};
