import type { AwsPlace } from "@faultline-mcp/clues";
import type { Call } from "@faultline-mcp/core";
import { SECOND, untilAborted } from "@faultline-mcp/core/internal";
import { accountsNamed, canReadAccount, confineToAccount } from "./account.ts";
import { type AwsClient, SignedClient } from "./client.ts";
import { accountAdvice, profilesOf } from "./profiles.ts";
import type { AwsService } from "./service.ts";
import type { AwsHost, AwsSettings } from "./settings.ts";
import { type AwsTarget, offeredProfiles, resolveTarget } from "./target.ts";

const MAX_CLIENTS = 64;
const LONGEST_CLOSE_MS = 2 * SECOND;

/** What an AWS server's tools share: the settings, and a client for each place they have looked. */
export class Aws {
  readonly #settings: AwsSettings;
  readonly #host: AwsHost;
  readonly #clients = new Map<string, SignedClient>();

  constructor(settings: AwsSettings, host: AwsHost) {
    this.#settings = settings;
    this.#host = host;
  }

  /** For a call that names no account. The region is that of `regionsNamed`, if any, and never guessed. */
  client<Operation extends string>(
    service: AwsService<Operation>,
    given: Partial<AwsTarget>,
    regionsNamed: readonly (string | undefined)[] = [],
  ): Promise<AwsClient<Operation>> {
    const places = regionsNamed.map((region) => ({ region }));
    return this.#signedClient(service, given, places);
  }

  /**
   * For a call whose ARNs and links name `places`, which win over its arguments and the settings.
   * The client reads their account or nothing: with the profile given if that can, and otherwise
   * with the one profile that belongs to the account.
   */
  async clientFor<Operation extends string>(
    service: AwsService<Operation>,
    call: Call,
    given: Partial<AwsTarget>,
    places: readonly AwsPlace[],
  ): Promise<AwsClient<Operation>> {
    const { accounts, only } = accountsNamed(service, places);
    // A profile that we picked for account A is not carried on to a clue in account B.
    const dropsProfile = given.is_profile_chosen && only !== undefined && only !== given.account;
    const usual = await this.#signedClient(
      service,
      dropsProfile ? { region: given.region } : given,
      places,
    );
    if (accounts.length === 0) return usual;
    const offered = offeredProfiles(this.#settings, this.#host);
    const [profile, ...others] = only ? await profilesOf(only, offered) : [];
    const isProfileChosen =
      only !== undefined &&
      profile !== undefined &&
      others.length === 0 &&
      profile !== usual.target.profile &&
      !(await canReadAccount(usual, call, only));
    const client = isProfileChosen
      ? await this.#signedClient(service, { region: usual.target.region, profile })
      : usual;
    const advise = (account: string): Promise<string> =>
      accountAdvice(account, offered, client.target.profile);
    return confineToAccount(client, { accounts, only, isProfileChosen, advise });
  }

  async #signedClient<Operation extends string>(
    service: AwsService<Operation>,
    given: Partial<AwsTarget>,
    places: readonly AwsPlace[] = [],
  ): Promise<SignedClient<Operation>> {
    const target = await resolveTarget(this.#settings, this.#host, given, places);
    const key = JSON.stringify([service.name, target]);
    const client = this.#clients.get(key) ?? new SignedClient<string>(service, target, this.#host);
    if (this.#clients.size >= MAX_CLIENTS) this.#forgetIdleClients();
    this.#clients.set(key, client);
    // The key holds the service's name, so this client has that service's operations.
    return client as SignedClient<Operation>;
  }

  /** Stops the queries that calls are waiting for, and those that may not run on unwatched. */
  async close(): Promise<void> {
    const tasks = [...this.#clients.values()].flatMap((client) => [...client.beforeExit]);
    const finished = Promise.allSettled(tasks.map((task) => task()));
    await untilAborted(finished, AbortSignal.timeout(LONGEST_CLOSE_MS)).catch(() => undefined);
  }

  /** A client with a running query stays, so that `close` can stop it. */
  #forgetIdleClients(): void {
    for (const [key, client] of this.#clients) {
      if (client.beforeExit.size === 0) this.#clients.delete(key);
    }
  }
}
