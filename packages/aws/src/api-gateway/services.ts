import type { AwsService } from "../service.ts";

export type RestOperation = "GetResources" | "GetRestApis" | "GetStages";
export type HttpOperation = "GetIntegrations" | "GetStages";

export const PAGE_SIZE = 500;

const READS = { concurrency: 2, perSecond: 5, burst: 10 };

export const apiGateway: AwsService<RestOperation> = {
  name: "API Gateway",
  iamPrefix: "apigateway",
  iamAction: "GET",
  // An account may send GetResources 5 times in 2 seconds.
  operations: {
    GetResources: { concurrency: 2, perSecond: 2, burst: 4 },
    GetRestApis: READS,
    GetStages: READS,
  },
  mayBeBlank: ["GetRestApis", "GetStages"],
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};

/** For HTTP and WebSocket APIs. */
export const apiGatewayV2: AwsService<HttpOperation> = {
  name: "API Gateway V2",
  iamPrefix: "apigateway",
  iamAction: "GET",
  operations: { GetIntegrations: READS, GetStages: READS },
  loadSdk: async () => (await import("./http-sdk.ts")).sdk,
};
