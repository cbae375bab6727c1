import {
  GetFunctionConfigurationCommand,
  LambdaClient,
  ListAliasesCommand,
  ListVersionsByFunctionCommand,
} from "@aws-sdk/client-lambda";
import type { AwsSdk } from "../service.ts";
import type { LambdaOperation } from "./service.ts";

export const sdk: AwsSdk<LambdaOperation> = {
  Client: LambdaClient,
  commands: {
    GetFunctionConfiguration: GetFunctionConfigurationCommand,
    ListAliases: ListAliasesCommand,
    ListVersionsByFunction: ListVersionsByFunctionCommand,
  },
};
