import { awsPlace, parseArn } from "@faultline-mcp/clues";
import {
  type Call,
  FaultlineError,
  parseReply,
  Quota,
  type QuotaLimits,
  withRetries,
} from "@faultline-mcp/core";
import { isErrorOfKind, isRecord, labelRequests, untilAborted } from "@faultline-mcp/core/internal";
import type * as z from "zod";
import { blankReply, credentialsError, isBlank, requestError, withoutRepeat } from "./errors.ts";
import { loginAdvice } from "./profiles.ts";
import { requestHandler } from "./request-handler.ts";
import type { AwsSdk, AwsService, SdkClient, SdkCredentials } from "./service.ts";
import { type AwsHost, isRealSecret } from "./settings.ts";
import { type AwsTarget, describeTarget } from "./target.ts";

const ASK_OPERATOR = "Ask the server's operator to renew its credentials.";

const ignore = (): void => undefined;
/** Without a logger of ours, the SDK warns on stderr about a profile that the caller chose. */
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The account of each access key. It never changes, so the servers of one host share it. */
const knownAccounts = new WeakMap<AwsHost, Map<string, string>>();

/** What reads AWS. `Aws` gives a `SignedClient`, or one confined to the account that a call names. */
export type AwsClient<Operation extends string = string> = Omit<
  SignedClient<Operation>,
  "service" | "signIn" | "withService"
>;

/** A read-only client for one service, region and profile, with its quotas, retries and errors. */
export class SignedClient<Operation extends string = string> {
  readonly service: AwsService<Operation>;
  /** What to finish if the process ends now, such as stopping a billed query. */
  readonly beforeExit = new Set<() => Promise<unknown>>();
  readonly #target: AwsTarget;
  readonly #host: AwsHost;
  readonly #quotas: Map<string, Quota>;
  #sdkClient: SdkClient | undefined;
  /** The account of the credentials, once a reply has shown it. */
  #account: string | undefined;
  /** Their access key's id, once they are resolved. */
  #key = "";
  readonly #accountsByKey: Map<string, string>;
  readonly #credentials: SdkCredentials | undefined;

  constructor(
    service: AwsService<Operation>,
    target: AwsTarget,
    host: AwsHost,
    credentials?: SdkCredentials,
  ) {
    this.#credentials = credentials;
    this.#target = target;
    this.service = service;
    this.#host = host;
    this.#accountsByKey = knownAccounts.get(host) ?? new Map();
    knownAccounts.set(host, this.#accountsByKey);
    const operations = Object.entries<QuotaLimits>({
      ...service.operations,
      ...service.quotasIn?.(target.region),
    });
    this.#quotas = new Map(operations.map(([name, limits]) => [name, new Quota(limits)]));
  }

  get target(): AwsTarget {
    const account = this.#account ?? this.#accountsByKey.get(this.#key);
    return { ...this.#target, ...(account && { account }) };
  }

  /** Names the service, region, account and profile in errors. */
  get source(): string {
    return `${this.service.name} (${describeTarget(this.target)})`;
  }

  /** Resolves the credentials, whose account another client may have learned. */
  async signIn({ signal }: Call): Promise<void> {
    await this.#signedIn(await this.service.loadSdk(), signal);
  }

  /** A client of another service that signs with the very same credentials. */
  withService(service: AwsService): SignedClient {
    return new SignedClient(service, this.#target, this.#host, this.#sdkClient?.config.credentials);
  }

  /** `input` has the fields of AWS's API reference; `schema` holds those of the reply that we use. */
  async send<Reply>(
    call: Call,
    operation: Operation,
    input: object,
    schema: z.ZodType<Reply>,
  ): Promise<Reply> {
    const quota = this.#quotas.get(operation);
    if (!quota)
      throw new Error(`${operation} is not among the operations allowed for ${this.source}`);
    const sdk = await this.service.loadSdk();
    const request = (): Promise<unknown> =>
      withRetries(call, () =>
        quota.run(call.signal, () => this.#sendOnce(call, sdk, operation, input)),
      );
    const reply = await this.#withFreshLogin(request);
    if (isBlank(reply) && !this.service.mayBeBlank?.includes(operation)) {
      throw blankReply(this.source, operation);
    }
    if (this.service.showsOwnAccount?.(operation, input) ?? true) {
      this.#learn(this.service.accountIn?.(reply) ?? accountInReply(reply, this.service.iamPrefix));
    }
    return parseReply(this.source, reply, schema);
  }

  #learn(account: string | undefined): void {
    if (account === undefined) return;
    this.#account = account;
    if (this.#key) this.#accountsByKey.set(this.#key, account);
  }

  /** The user may have logged in again since the credentials were read. */
  async #withFreshLogin(request: () => Promise<unknown>): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      try {
        return await request();
      } catch (error) {
        if (isErrorOfKind(error, "denied")) this.#learn(accountInDenial(error));
        if (!isErrorOfKind(error, "authentication")) throw error;
        this.#sdkClient = undefined;
        this.#account = undefined;
        this.#key = "";
        if (tries === 1) continue;
        const advice = this.#host.isShared ? ASK_OPERATOR : await loginAdvice(this.target.profile);
        throw new FaultlineError("authentication", `${error.message} ${advice}`);
      }
    }
  }

  async #sendOnce(
    { signal }: Call,
    sdk: AwsSdk<Operation>,
    operation: Operation,
    input: object,
  ): Promise<unknown> {
    const client = await this.#signedIn(sdk, signal);
    // Each command has its own input type, which AWS itself checks.
    const command = new sdk.commands[operation](input as never);
    try {
      return await labelRequests({ operation }, () =>
        client.send(command, { abortSignal: signal }),
      );
    } catch (error) {
      if (!(error instanceof FaultlineError)) signal.throwIfAborted();
      const action = `${this.service.iamPrefix}:${this.service.iamAction ?? operation}`;
      const failure = requestError(error, { source: this.source, action });
      throw this.service.billed?.includes(operation) ? withoutRepeat(failure) : failure;
    }
  }

  /** Resolves credentials ahead of the request, so that they are masked in whatever comes back. */
  async #signedIn({ Client }: AwsSdk<Operation>, signal: AbortSignal): Promise<SdkClient> {
    // The SDK is pinned to a release for Node 20, so its warning about later ones is noise.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    this.#sdkClient ??= new Client({
      region: this.#target.region,
      profile: this.#target.profile,
      ...(this.#credentials && { credentials: this.#credentials }),
      requestHandler,
      // For the clients that fetch credentials. SSO's inherits no transport, and so no proxy.
      clientConfig: { requestHandler },
      logger: SILENT,
      maxAttempts: 1,
      // Without this, even a new client signs with the keys that the process read first.
      ignoreCache: true,
      defaultsMode: "standard",
    });
    const client = this.#sdkClient;
    try {
      const {
        accessKeyId,
        secretAccessKey,
        sessionToken = "",
      } = await untilAborted(client.config.credentials(), signal);
      this.#key = accessKeyId;
      for (const secret of [secretAccessKey, sessionToken]) {
        if (isRealSecret(secret)) this.#host.addSecret(secret);
      }
      return client;
    } catch (error) {
      this.#sdkClient = undefined;
      if (!(error instanceof FaultlineError)) signal.throwIfAborted();
      const failure = credentialsError(error, this.source);
      if (!this.#host.isShared) throw failure;
      // The SDK's reasons name the machine's other profiles and its files.
      throw new FaultlineError(
        failure.kind,
        `${this.source}: no credentials could be fetched. The doctor command on the server says why.`,
        { retry: failure.retry },
      );
    }
  }
}

/** The account of the service's own resources in a reply, or in the first item of a list in it. */
export function accountInReply(reply: unknown, service: string): string | undefined {
  const firstOf = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);
  const fieldsOf = (value: unknown): [string, unknown][] =>
    isRecord(value) ? Object.entries(value).map(([name, each]) => [name, firstOf(each)]) : [];
  // ECS repeats under `failures` the ARNs that it was asked for and does not have.
  const outer = fieldsOf(reply).filter(([name]) => name !== "failures");
  return [...outer, ...outer.flatMap(([, value]) => fieldsOf(value))]
    .flatMap(([name, value]) => (/arns?$/i.test(name) && parseArn(String(value))) || [])
    .filter((arn) => arn.service === service)
    .map((arn) => awsPlace(arn).account)
    .find(Boolean);
}

/** The caller's account, from `User: arn:aws:sts::123456789012:… is not authorized`. */
function accountInDenial({ message }: Error): string | undefined {
  return /\bUser: arn:[\w-]+:(?:iam|sts)::(\d{12}):/.exec(message)?.[1];
}
