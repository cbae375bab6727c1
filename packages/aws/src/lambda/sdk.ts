import {
  GetAccountSettingsCommand,
  GetFunctionConcurrencyCommand,
  GetFunctionConfigurationCommand,
  GetPolicyCommand,
  LambdaClient,
  ListAliasesCommand,
  ListEventSourceMappingsCommand,
  ListFunctionEventInvokeConfigsCommand,
  ListFunctionsCommand,
  ListVersionsByFunctionCommand,
} from "@aws-sdk/client-lambda";
import type { AwsSdk } from "../service.ts";
import type { LambdaOperation } from "./service.ts";

export const sdk: AwsSdk<LambdaOperation> = {
  Client: LambdaClient,
  commands: {
    GetAccountSettings: GetAccountSettingsCommand,
    GetFunctionConcurrency: GetFunctionConcurrencyCommand,
    GetFunctionConfiguration: GetFunctionConfigurationCommand,
    GetPolicy: GetPolicyCommand,
    ListAliases: ListAliasesCommand,
    ListEventSourceMappings: ListEventSourceMappingsCommand,
    ListFunctionEventInvokeConfigs: ListFunctionEventInvokeConfigsCommand,
    ListFunctions: ListFunctionsCommand,
    ListVersionsByFunction: ListVersionsByFunctionCommand,
  },
};
