import { type AwsPlace, awsPlace } from "@faultline-mcp/clues";
import { attempt, type Call, code, type ErrorKind, FaultlineError } from "@faultline-mcp/core";
import { SECOND, withDeadline } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type AwsClient, accountInReply, type SignedClient } from "./client.ts";
import { cloudWatchLogs } from "./logs/service.ts";
import type { AwsService } from "./service.ts";
import { securityTokenService } from "./sts/service.ts";
import { type AwsTarget, describeTarget } from "./target.ts";

/** The accounts that a call's ARNs and links name. */
export interface AccountRequest {
  accounts: readonly string[];
  /** The account of everything that the call reads, if there is one. */
  only?: string;
  isProfileChosen: boolean;
  /** How to supply credentials for an account. */
  advise(account: string): Promise<string>;
}

/** How long another service gets to show the account. */
const LONGEST_ASK_MS = 5 * SECOND;

/** How AWS's services refuse another account's ARN. */
const REFUSALS: readonly ErrorKind[] = ["denied", "not_found", "invalid_input"];

/** The accounts of a call's ARNs and links. Only a service that links accounts can read several. */
export function accountsNamed(
  { linkedListing }: AwsService,
  places: readonly AwsPlace[],
): Pick<AccountRequest, "accounts" | "only"> {
  const named = places.map((place) => awsPlace(place).account);
  const accounts = [...new Set(named)].filter((account) => account !== undefined);
  if (linkedListing) {
    // Beside a linked account's ARN, a bare name still means the caller's own account.
    return { accounts, only: new Set(named).size === 1 ? accounts[0] : undefined };
  }
  if (accounts.length <= 1) return { accounts, only: accounts[0] };
  throw new FaultlineError(
    "invalid_input",
    `These ARNs or links are in different accounts (${accounts.join(", ")}). Make one call for each.`,
  );
}

/** Sends a service's `listing`, if it has one. */
async function listOne(client: SignedClient, call: Call, more: object = {}): Promise<unknown> {
  const { listing } = client.service;
  return (
    listing && client.send(call, listing.operation, { ...listing.input, ...more }, z.unknown())
  );
}

/**
 * The account of a client's credentials, or undefined if nothing shows it. The client's own service
 * is asked first, since it is known to be in reach and even its denial names the caller. A private
 * network may have no route to STS, and nearly every account has a log group.
 */
async function learnAccount(client: SignedClient, call: Call): Promise<string | undefined> {
  if (!client.target.account && !(await attempt(() => client.signIn(call))).ok) return undefined;
  if (!client.target.account) await attempt(() => listOne(client, call));
  for (const service of [securityTokenService, cloudWatchLogs]) {
    if (client.target.account || service === client.service) continue;
    await service.loadSdk();
    const patience = { timeoutMs: LONGEST_ASK_MS, signal: call.signal };
    await attempt(() =>
      withDeadline(patience, (timedCall) => listOne(client.withService(service), timedCall)),
    );
  }
  return client.target.account;
}

/** Whether a client's credentials read an account, or undefined if nothing shows it. */
export async function canReadAccount(
  client: SignedClient,
  call: Call,
  account: string,
): Promise<boolean | undefined> {
  const { linkedListing, iamPrefix } = client.service;
  const own = await learnAccount(client, call);
  if (own === account) return true;
  if (linkedListing) {
    const linked = await attempt(() => listOne(client, call, linkedListing(account)));
    if (linked.ok && accountInReply(linked.value, iamPrefix) === account) return true;
    if (!linked.ok && linked.failure.kind !== "invalid_input") return undefined;
  }
  return own === undefined ? undefined : false;
}

/** Asked for account A's `orders`, this client never answers with account B's `orders`. */
export function confineToAccount<Operation extends string>(
  client: SignedClient<Operation>,
  { accounts, only, isProfileChosen, advise }: AccountRequest,
): AwsClient<Operation> {
  const { service } = client;
  const { region, profile } = client.target;
  const target: AwsTarget = {
    region,
    ...(profile && { profile }),
    ...(only && { account: only }),
    ...(isProfileChosen && { is_profile_chosen: true }),
  };
  // Any other service reads only its caller's account, so that one has to be the account wanted.
  const required = service.linkedListing ? undefined : only;
  /** Requests that are sent together share it. */
  let check: Promise<boolean | undefined> | undefined;

  async function wrongAccount(account: string): Promise<FaultlineError> {
    const whose = profile ? `the profile ${code(profile)} is` : "the default credentials are";
    return new FaultlineError(
      "not_configured",
      `This is in AWS account ${account}, but ${whose} for account ${client.target.account}. ` +
        (await advise(account)),
    );
  }

  async function unconfirmed(account: string): Promise<FaultlineError> {
    return new FaultlineError(
      "not_configured",
      `This is in AWS account ${account}, but neither STS nor ${client.source} showed whose the credentials are. ` +
        `${await advise(account)} To read the credentials' own account, give the name alone.`,
    );
  }

  async function explain(call: Call, error: unknown, account: string): Promise<unknown> {
    if (!(error instanceof FaultlineError)) return error;
    const isRefusal = REFUSALS.includes(error.kind);
    if (!isRefusal && error.kind !== "not_configured") return error;
    const isReached = isRefusal ? await canReadAccount(client, call, account) : undefined;
    if (isReached) return error;
    if (isReached === false) return wrongAccount(account);
    const needed = `It needs credentials for account ${account}. ${await advise(account)}`;
    return new FaultlineError(error.kind, `${error.message} ${needed}`);
  }

  return {
    beforeExit: client.beforeExit,
    target,
    source: `${service.name} (${describeTarget(target)})`,
    async send(call, operation, input, schema) {
      const sent = JSON.stringify(input);
      const inArn = accounts.find((account) =>
        new RegExp(`:${service.iamPrefix}:[^:]*:${account}:`).test(sent),
      );
      // A service checks the account of its own ARNs. A name would be looked up in the caller's.
      if (required && !inArn) {
        check ??= canReadAccount(client, call, required);
        if ((await check) === false) throw await wrongAccount(required);
      }
      const account = inArn ?? required;
      const reply = await client.send(call, operation, input, schema).catch(async (error) => {
        throw account ? await explain(call, error, account) : error;
      });
      // An emulator may ignore an ARN's account, but the ARNs in its reply give it away.
      if (required && (client.target.account ?? required) !== required) {
        throw await wrongAccount(required);
      }
      if (required && !inArn && !client.target.account) throw await unconfirmed(required);
      return reply;
    },
  };
}
