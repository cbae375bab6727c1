import { SECOND, untilAborted } from "@faultline-mcp/core";
import { AwsClient } from "./client.ts";
import type { AwsService } from "./service.ts";
import type { AwsHost, AwsSettings } from "./settings.ts";
import { type AwsTarget, resolveTarget } from "./target.ts";

const MAX_CLIENTS = 64;
const LONGEST_CLOSE_MS = 2 * SECOND;

/** What an AWS server's tools share: the settings, and a client for each place they have looked. */
export class Aws {
  readonly #settings: AwsSettings;
  readonly #host: AwsHost;
  readonly #clients = new Map<string, AwsClient>();

  constructor(settings: AwsSettings, host: AwsHost) {
    this.#settings = settings;
    this.#host = host;
  }

  /**
   * The region is that of the call's ARNs or links (`regionsNamed`), else its argument, else the
   * setting, else the profile's own. It is never guessed.
   */
  async client<Operation extends string>(
    service: AwsService<Operation>,
    given: Partial<AwsTarget>,
    regionsNamed: readonly (string | undefined)[] = [],
  ): Promise<AwsClient<Operation>> {
    const target = await resolveTarget(this.#settings, this.#host, given, regionsNamed);
    const key = JSON.stringify([service.name, target]);
    const client = this.#clients.get(key) ?? new AwsClient<string>(service, target, this.#host);
    if (this.#clients.size >= MAX_CLIENTS) this.#forgetIdleClients();
    this.#clients.set(key, client);
    // The key holds the service's name, so this client has that service's operations.
    return client as AwsClient<Operation>;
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
