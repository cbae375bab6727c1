import { type AwsPlace, awsPlace } from "@faultline-mcp/clues";
import { attempt, type Call, code, type ErrorKind, FaultlineError } from "@faultline-mcp/core";
import * as z from "zod";
import { type AwsClient, accountInReply, type SignedClient } from "./client.ts";
import type { AwsService } from "./service.ts";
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

/**
 * Whether a client's credentials read an account, or undefined if nothing shows it. It lists one
 * resource, which the server's IAM policy allows, and even a denial names the caller. STS would
 * be one more endpoint to reach.
 */
export async function canReadAccount(
  client: SignedClient,
  call: Call,
  account: string,
): Promise<boolean | undefined> {
  const { listing, linkedListing, iamPrefix } = client.service;
  if (!listing) return client.target.account ? client.target.account === account : undefined;
  const list = (input: object): Promise<unknown> =>
    client.send(call, listing.operation, { ...listing.input, ...input }, z.unknown());
  if (!client.target.account) await attempt(() => list({}));
  const own = client.target.account;
  if (own === account) return true;
  if (linkedListing) {
    const linked = await attempt(() => list(linkedListing(account)));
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

  async function wrongAccount(account: string): Promise<FaultlineError> {
    const whose = profile ? `the profile ${code(profile)} is` : "the default credentials are";
    return new FaultlineError(
      "not_configured",
      `This is in AWS account ${account}, but ${whose} for account ${client.target.account}. ` +
        (await advise(account)),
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
      const inArn = accounts.find((account) => sent.includes(`:${account}:`));
      // AWS checks the account of an ARN. A bare name would be looked up in the caller's own.
      if (required && !inArn && (await canReadAccount(client, call, required)) === false) {
        throw await wrongAccount(required);
      }
      const account = inArn ?? required;
      const reply = await client.send(call, operation, input, schema).catch(async (error) => {
        throw account ? await explain(call, error, account) : error;
      });
      // An emulator may ignore an ARN's account, but the ARNs in its reply give it away.
      if (required && (client.target.account ?? required) !== required) {
        throw await wrongAccount(required);
      }
      return reply;
    },
  };
}
