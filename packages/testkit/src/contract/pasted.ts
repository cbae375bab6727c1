import type { Tool } from "@faultline-mcp/core";
import { expect, it } from "vitest";
import * as z from "zod";
import type { TestClient } from "../client.ts";

const ID = "8f5c2a1e-3b4d-4c6e-9a7f-0d1e2f3a4b5c";
const LINK = "https://example.com/runs/7?tab=log#top";

const PASTED = [
  ...[`**${ID}**`, `_${ID}_`, `\`${ID}\`.`, `\u200b${ID}\u00a0`].map((text) => [text, ID]),
  [`<${LINK}|this run>`, LINK],
  [`See [this run](${LINK}).`, LINK],
  [`https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(LINK)}&data=05`, LINK],
];

const NAME_OF_AN_ID = /(?:_id(?:_[ab])?|Id[AB]?|_arn|_key)$/;
const TAKES_A_LINK = /\b(?:ARNs?|links?)\b/;

/** An argument that points at something is declared with core's `referenceInput` or `freeNameInput`. */
export function itTakesPastedIds(
  { name: toolName, input, pasted = [] }: Tool,
  example: () => Record<string, unknown>,
  client: () => TestClient,
): void {
  const pointers = Object.entries(input).flatMap(([name, schema]) => {
    const { type, pattern, description = "" } = z.toJSONSchema(schema, { io: "input" });
    const isText = (type === "string" || type === "array") && !pattern && !pasted.includes(name);
    if (!isText || !(NAME_OF_AN_ID.test(name) || TAKES_A_LINK.test(description))) return [];
    const read = (text: string): unknown => [schema.parse(type === "array" ? [text] : text)].flat();
    return { name, read };
  });
  if (pointers.length === 0) return;

  it("takes its ids and links as they are pasted", async () => {
    const args = { ...example() };
    for (const { name, read } of pointers) {
      for (const [text = "", bare] of PASTED) expect(read(text), name).toEqual([bare]);
      if (typeof args[name] === "string") args[name] = `\`${args[name]}\`.`;
    }
    const { isError, text } = await client().call(toolName, args);
    expect(isError, text).toBe(false);
  });
}
