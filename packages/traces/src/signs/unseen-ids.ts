// Ids that a model gave to a tool without having been told them.

import { abbreviate, code } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { decodePayload, leavesOf } from "../payload/json.ts";
import { declaredTools } from "./declared-tools.ts";
import type { Sighting } from "./sign.ts";
import type { ModelCall, Transcript } from "./transcript.ts";

const ID_KEY = /(?:^|[_-])(?:ids?|uuid|sku|ref|reference)$|[a-z](?:Ids?|IDs?)$/;
/** Under any key: a few capitals and a number, as on a ticket or an order, or a UUID. */
const ID_SHAPE = /^(?:#?[A-Z]{1,5}[-_]?\d{4,20}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;
/** The caller makes these up. */
const FRESH_KEY = /idempoten|request|correlation|nonce|^new/i;
const TOKEN = /[a-z\d]+(?:[-_][a-z\d]+)*/g;
const MEDIA = /image|audio|file|document/;

export function unseenIds({ steps, models, uses }: Transcript): Sighting[] {
  const asked = new Map(models.map((model) => [model.node, { model, ids: [] as GivenId[] }]));
  for (const use of uses) {
    const ids = use.askedBy && asked.get(use.askedBy.node)?.ids;
    for (const leaf of leavesOf(use.arguments)) {
      if (isId(leaf)) ids?.push({ ...leaf, use });
    }
  }
  if (![...asked.values()].some(({ ids }) => ids.length > 0)) return [];

  const told = new Told();
  const sightings: Sighting[] = [];
  for (const node of steps) {
    const { model, ids = [] } = asked.get(node) ?? {};
    if (node.step.kind === "tool" || node.step.kind === "retriever") told.add(node.step.output);
    if (!model) continue;
    told.add(model.prompt.map(({ content }) => content));
    for (const { key, text, use } of ids) {
      if (told.has(text) || !showsAllItKnew(model) || isSpelledIn(text, model)) continue;
      told.add(text);
      const detail = `in ${code(abbreviate(key, 60))}`;
      sightings.push({
        sign: "unseen_id",
        node: use.node,
        tool: use.name,
        evidence: { [key]: text },
        detail,
      });
    }
  }
  return sightings;
}

interface GivenId {
  key: string;
  text: string;
  use: Transcript["uses"][number];
}

function isId({ key, text }: { key: string; text: string }): boolean {
  if (!/^\S{3,80}$/.test(text) || !/\d/.test(text) || FRESH_KEY.test(key)) return false;
  return ID_KEY.test(key) || ID_SHAPE.test(text);
}

/** The words with digits that the run has met so far. Each text is read once, however often it is sent. */
class Told {
  readonly #texts = new Set<string>();
  readonly #words = new Set<string>();

  add(value: unknown): void {
    for (const { text } of leavesOf(value)) {
      if (this.#texts.has(text)) continue;
      this.#texts.add(text);
      for (const word of numberedWords(text)) this.#words.add(word);
    }
  }

  /** A model may add the usual prefix to a number that it was given bare. */
  has(id: string): boolean {
    return numberedWords(id).every(
      (word) =>
        this.#words.has(word) || this.#words.has(/^[a-z]{1,20}(\d{3,})$/.exec(word)?.[1] ?? ""),
    );
  }
}

function numberedWords(text: string): string[] {
  const words = text.toLowerCase().match(TOKEN) ?? [];
  return words.filter((word) => /\d/.test(word)).map((word) => word.replace(/[-_]/g, ""));
}

/** Not so when the history is kept by the provider, or an id may be in a picture or a file. */
function showsAllItKnew({ node: { step }, prompt }: ModelCall): boolean {
  const continues = [step.input, ...Object.values(step.details)]
    .map(decodePayload)
    .some((fields) => isRecord(fields) && (fields.previous_response_id || fields.conversation));
  const hasMedia = prompt.some(({ content }) =>
    content.some((part) => isRecord(part) && MEDIA.test(String(part.type))),
  );
  return !continues && !hasMedia && prompt.some(({ role }) => role === "user" || role === "human");
}

/** The closer look: inside a longer word, with other separators, as a key, or in a tool's schema. */
function isSpelledIn(id: string, model: ModelCall): boolean {
  const letters = id.match(/[a-z\d]/gi) ?? [];
  const spelled = new RegExp(`(?<!\\d)${letters.join("[^a-z\\d]?")}(?!\\d)`, "i");
  const contents = model.prompt.map(({ content }) => content);
  return spelled.test(
    JSON.stringify([contents, [...declaredTools(model).values()]]).replaceAll("\\n", " "),
  );
}
