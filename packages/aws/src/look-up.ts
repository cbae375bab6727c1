// Which of an account's resources a bare name means.
import type { Clue } from "@faultline-mcp/clues";
import type { Lead } from "@faultline-mcp/core";
import { MINUTE } from "@faultline-mcp/core/internal";
import type { AwsClient } from "./client.ts";

export interface NamedResource {
  name: string;
  clue: Clue;
}

const listings = new WeakMap<AwsClient, { until: number; resources: NamedResource[] }>();

/** Lists at most once a minute for each client, since one sentence asks about several names. */
export async function listedRecently(
  client: AwsClient,
  list: () => Promise<NamedResource[]>,
): Promise<NamedResource[]> {
  const known = listings.get(client);
  if (known && known.until > Date.now()) return known.resources;
  const resources = await list();
  listings.set(client, { until: Date.now() + MINUTE, resources });
  return resources;
}

/** Those with exactly that name, or else, as guesses, those whose names hold its words in a row. */
export function matchName(wanted: string, resources: readonly NamedResource[]): Lead[] {
  const exact = resources.filter(({ name }) => name === wanted);
  if (exact.length > 0) return exact.map(({ clue }) => ({ clue, why: "it has that name" }));
  const words = wordsOf(wanted);
  const guess = "matched by part of its name";
  return resources
    .filter(({ name }) => wordsOf(name).includes(words))
    .map(({ clue }) => ({ clue, why: "its name has those words", guess }));
}

/** ` shop prod export fn 1 a2 `, so that a stack's prefix and suffix do not hide a name. */
function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z])(?=[A-Z\d])/g, "$1 ").replace(/[^a-z\d]+/gi, " ");
  return ` ${spaced.trim().toLowerCase()} `;
}
