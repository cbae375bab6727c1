import type { Server } from "@faultline-mcp/core";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { connect } from "../client.ts";
import { forSuite } from "../lifetime.ts";
import { exampleOf } from "./calls.ts";
import type { Contract } from "./contract.ts";

const NOW = Date.parse("2026-03-04T15:00:00Z");

/** What differs from one run to the next, and what stands for it. */
const UNSTEADY: [RegExp, string][] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g, "<uuid>"],
  [/\b[\da-f]{16}(?:[\da-f]{16})?\b/g, "<id>"],
  [/127\.0\.0\.1:\d+|"port":\d+/g, "<address>"],
  [/(?<![\w/.-])\/[\w/.-]*\/faultline-\w{6}\b/g, "<folder>"],
  [/"cursor":"[^"]*"/g, '"cursor":"<cursor>"'],
];

interface Replies {
  open: Contract["open"];
  /** The servers that its tools call on, itself among them. */
  among?: readonly Server[];
  /** More text that differs between runs or machines. */
  unsteady?: [RegExp, string][];
}

/** Keeps each tool's whole reply in `__snapshots__/replies/`, so a reviewer sees what an agent sees. */
export function describeReplies(server: Server, { open, among, unsteady = [] }: Replies): void {
  describe(`the replies of ${server.name}`, () => {
    beforeAll(() => void vi.setSystemTime(NOW));
    afterAll(() => void vi.useRealTimers());
    const fixture = forSuite(open);
    const client = forSuite(() => connect(among ?? server, fixture()));

    it.each(server.tools.map(({ name }) => name))("%s", async (name) => {
      const args = exampleOf(name, fixture());
      const call = `> ${name}(${JSON.stringify(args)})\n\n${await client().text(name, args)}\n`;
      const steady = [...UNSTEADY, ...unsteady].reduce(
        (text, [pattern, standIn]) => text.replace(pattern, standIn),
        call,
      );
      await expect(steady).toMatchFileSnapshot(`__snapshots__/replies/${name}.md.snap`);
    });
  });
}
