// Which functions and queues an account has, and which of them a bare name means.
import { Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import { lambdaService, matchName } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import { attempt, type Call, didYouMean, FaultlineError, type Lead } from "@faultline-mcp/core";
import { ByteCache, isErrorOfKind, MINUTE, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type ListedFunction, listFunctions } from "./lambda.ts";
import { listQueueUrls, queueName, sqsService } from "./sqs.ts";

const CACHE_BYTES = 4_000_000;
const LISTING_LIFETIME_MS = MINUTE;

/** The server's clients, with listings that are kept briefly: 300 functions take six requests. */
export class Inventory extends Aws {
  readonly #functions = new ByteCache<ListedFunction[]>(CACHE_BYTES);
  readonly #queues = new ByteCache<string[]>(CACHE_BYTES);

  async functions(call: Call, given: Partial<AwsTarget>): Promise<ListedFunction[]> {
    const lambda = await this.client(lambdaService, given);
    return cached(this.#functions, lambda.target, () => listFunctions(lambda, call));
  }

  async queues(call: Call, given: Partial<AwsTarget>): Promise<string[]> {
    const sqs = await this.client(sqsService, given);
    return cached(this.#queues, sqs.target, async () =>
      (await listQueueUrls(sqs, call, "ListQueues")).map(queueName),
    );
  }
}

async function cached<Item>(
  cache: ByteCache<Item[]>,
  { region, profile }: AwsTarget,
  list: () => Promise<Item[]>,
): Promise<Item[]> {
  const key = JSON.stringify([region, profile]);
  const known = cache.get(key);
  if (known) return known;
  const items = await list();
  cache.set(key, items, LISTING_LIFETIME_MS);
  return items;
}

/** Adds the nearest names to the error for one that does not exist. */
export async function withNearNames(
  error: unknown,
  wanted: string,
  list: () => Promise<string[]>,
): Promise<never> {
  if (!isErrorOfKind(error, "not_found")) throw error;
  const names = await attempt(list);
  const others = names.ok ? names.value.filter((name) => name !== wanted) : [];
  throw new FaultlineError("not_found", error.message + didYouMean(wanted, others));
}

/** Those with exactly that name, or else, as guesses, those whose names hold its words in a row. */
export async function lookUpName(
  inventory: Inventory,
  call: Call,
  wanted: string,
  given: Record<string, unknown>,
): Promise<Lead[]> {
  const target = z.object(targetInput).parse(given);
  const { region } = (await inventory.client(lambdaService, target)).target;
  const [functions, queues] = await Promise.all([
    attempt(() => inventory.functions(call, target)),
    attempt(() => inventory.queues(call, target)),
  ]);
  const resources = [
    ...(functions.ok ? functions.value : []).map(
      ({ name }) => ({ kind: "lambda_function", name, region }) satisfies Clue,
    ),
    ...(queues.ok ? queues.value : []).map(
      (name) => ({ kind: "queue", name, region }) satisfies Clue,
    ),
  ];
  const leads = matchName(
    wanted,
    resources.map((clue) => ({ name: clue.name, clue })),
  );
  if (leads.some(({ guess }) => !guess)) return leads;
  // The list that is missing may have the very name, which a similar one must not stand in for.
  if (!functions.ok) throw toError(functions.failure);
  if (!queues.ok) throw toError(queues.failure);
  return leads;
}
