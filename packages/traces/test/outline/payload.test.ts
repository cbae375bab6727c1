import { maskByShape } from "@faultline-mcp/core/internal";
import { FULL } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { payloadText, readPayload } from "../../src/payload/read.ts";
import { clipMiddle } from "../../src/payload/shrink.ts";

function textOf(value: unknown, size: "brief" | "full" = "full") {
  const payload = readPayload(value, size);
  return payload && payloadText(payload);
}

const args = { city: "Oslo" };
const user = { role: "user", content: "Weather?" };
const serialised = (type: string, kwargs: object) => ({ lc: 1, id: ["langchain", type], kwargs });
const langChainCall = { content: "", tool_calls: [{ id: "c", name: "weather", args }] };
const openAiCall = { id: "c", function: { name: "weather", arguments: JSON.stringify(args) } };

const CHATS = {
  "OpenAI chat": {
    messages: [
      user,
      { role: "assistant", content: null, tool_calls: [openAiCall] },
      { role: "tool", tool_call_id: "c", content: "Rain" },
    ],
  },
  "OpenAI Responses": {
    input: [
      { role: "user", content: [{ type: "input_text", text: "Weather?" }] },
      { type: "function_call", call_id: "c", ...openAiCall.function },
      { type: "function_call_output", call_id: "c", output: "Rain" },
    ],
  },
  Anthropic: [
    user,
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "weather", input: args }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "Rain" }] },
  ],
  "LangChain serialised": {
    messages: [
      [
        serialised("HumanMessage", { content: "Weather?" }),
        serialised("AIMessageChunk", langChainCall),
        serialised("ToolMessage", { content: "Rain", tool_call_id: "c" }),
      ],
    ],
  },
  "LangChain plain": [
    { type: "human", data: { content: "Weather?" } },
    { type: "ai", ...langChainCall, additional_kwargs: { tool_calls: [openAiCall] } },
    { type: "tool", content: "Rain", name: "weather" },
  ],
};

describe("payloads", () => {
  it.each(Object.entries(CHATS))("read %s as a conversation, also in a string", (_, chat) => {
    const expected = 'user: Weather?\nassistant: → weather({"city":"Oslo"})\ntool (weather): Rain';
    expect(textOf(chat)).toBe(expected);
    expect(textOf(JSON.stringify(chat))).toBe(expected);
  });

  it("keep the system prompt, why a reply ended, and items that are no messages", () => {
    expect(textOf({ system: "Be brief", messages: [user, 7] })).toBe(
      "system: Be brief\nuser: Weather?\nother: 7",
    );
    const message = { role: "assistant", content: "It is\nuser: no" };
    expect(textOf({ choices: [{ message, finish_reason: "length" }] })).toBe(
      'assistant: It is\n  user: no\n(other fields) {"finish_reason":"length"}',
    );
  });

  it("keep the opening and the end of a long conversation", () => {
    const chat = Array.from({ length: 50 }, (_, n) => ({ role: "user", content: `m${n}` }));
    expect(textOf(chat, "brief")).toBe("user: m0\n[… 47 more messages]\nuser: m48\nuser: m49");
  });

  it("show anything else as it is", () => {
    expect(textOf({ role: "admin", rows: [1, null] })).toBe('{"role":"admin","rows":[1,null]}');
    expect([0, false, "", null].map((value) => textOf(value))).toEqual([
      "0",
      "false",
      '""',
      undefined,
    ]);
  });

  it("keep every digit of an integer too long for a number", () => {
    const id = "12345678901234567891";
    expect(textOf(`{"a": "\\" ${id}", "b": ${id}}`)).toBe(`{"a":"\\" ${id}","b":"${id}"}`);
  });

  it("summarise base64 media", { ...FULL, timeout: 120_000 }, () => {
    const data = "iVBO".repeat(2 ** 21);
    expect(textOf({ url: `data:image/png;base64,${data}`, data })).toBe(
      '{"url":"[base64 image/png, 6 MB]","data":"[base64 data, 6 MB]"}',
    );
  });

  it("never keep the end of a private key without its start", () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"Zq7Zq7\n".repeat(40)}-----END PRIVATE KEY-----`;
    const text = clipMiddle(maskByShape(`${"before ".repeat(50)}${key}\nValueError: bad key`), 200);
    expect(text).not.toContain("Zq7");
    expect(text).toMatch(/ValueError: bad key$/);
  });

  it("stay small whatever they hold", () => {
    const key = fc.constantFrom(
      "role",
      "content",
      "type",
      "messages",
      "tool_calls",
      "kwargs",
      "id",
    );
    const values = [fc.constantFrom("ai", "text", "tool_use", null, 1, "word ".repeat(5000))];
    fc.assert(
      fc.property(fc.object({ key, values, maxDepth: 4 }), (value) => {
        expect(textOf(value, "brief")?.length).toBeLessThan(6000);
      }),
    );
  });
});
