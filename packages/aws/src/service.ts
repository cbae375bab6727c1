import type { QuotaLimits } from "@faultline-mcp/core";
import type { RequestHandler } from "./request-handler.ts";

/** One AWS service. Any package can define one, and so brings only the SDK client that it calls. */
export interface AwsService<Operation extends string = string> {
  name: string;
  /** As in the IAM action `logs:FilterLogEvents`. */
  iamPrefix: string;
  /** For a service that has one IAM action for all of its reads, in place of each one's name. */
  iamAction?: string;
  /** The only operations that may be sent, all of them reads, each with its own quota. */
  operations: Record<Operation, QuotaLimits>;
  /** The quotas that are higher in a region. */
  quotasIn?(region: string): Partial<Record<Operation, QuotaLimits>>;
  /** Operations that are billed. One that may have arrived is not sent again. */
  billed?: readonly Operation[];
  /** Operations whose reply has no field at all when there is nothing to report. */
  mayBeBlank?: readonly Operation[];
  /** The cheapest request that lists one of the caller's resources, and so shows its account. */
  listing?: { operation: Operation; input: object };
  /** For a service that can read other accounts: what makes `listing` list one of theirs. */
  linkedListing?(account: string): object;
  /** Whether the ARNs in the reply to a request are the caller's own. By default, all are. */
  showsOwnAccount?(operation: string, input: object): boolean;
  /** The caller's account, for a service whose replies have it elsewhere than in a field of ARNs. */
  accountIn?(reply: unknown): string | undefined;
  /** Imports, on first use, a module that names the SDK's classes statically. */
  loadSdk(): Promise<AwsSdk<Operation>>;
}

/** The shape of an SDK client package, spelled out so that our types need none of the SDK's. */
export interface AwsSdk<Operation extends string> {
  Client: new (config: SdkConfig) => SdkClient;
  commands: Record<Operation, new (input: never) => unknown>;
}

export type SdkCredentials = () => Promise<{
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}>;

interface SdkConfig {
  credentials?: SdkCredentials;
  region: string;
  profile?: string;
  maxAttempts: number;
  ignoreCache: boolean;
  defaultsMode: "standard";
  requestHandler: RequestHandler;
  clientConfig: { requestHandler: RequestHandler };
  logger: Record<"debug" | "info" | "warn" | "error", () => void>;
}

export interface SdkClient {
  config: { credentials: SdkCredentials };
  send(command: unknown, options: { abortSignal: AbortSignal }): Promise<unknown>;
}
