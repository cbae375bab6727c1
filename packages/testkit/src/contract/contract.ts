import type { Server } from "@faultline-mcp/core";
import { describe, expect, it } from "vitest";
import { type Launch, runBuiltBin } from "../bin.ts";
import { connect, type TestClient } from "../client.ts";
import { forSuite, forTest } from "../lifetime.ts";
import type { StandIn } from "../stand-in.ts";
import { FULL } from "../suites.ts";
import { itAnswersCalls, itGivesEvidence, SMALL_BUDGET } from "./calls.ts";
import { itListsTools } from "./listing.ts";
import { describeBinOnNewestNode } from "./smoke.ts";

type Arguments = Record<string, unknown>;

/** A working set-up of one server. */
export interface Fixture extends Omit<Launch, "cwd"> {
  /** A call that succeeds, for every tool. A function makes new arguments each time. */
  examples: Record<string, Arguments | (() => Arguments)>;
  /** Values that no result may show. */
  secrets?: string[];
  /** The stand-in behind a remote server. */
  upstream?: Pick<StandIn, "requests">;
  close(): unknown;
}

export interface Contract {
  /** What each tool's description starts with. */
  serviceName: string;
  /** Tools whose arguments must nest, to stay compatible. */
  nestedTools?: string[];
  /** Another API of the same service, which only the full run checks. */
  isVariant?: boolean;
  open(): Fixture | Promise<Fixture>;
}

/** Checks the contract of docs/contract.md for every tool of a server. */
export function describeContract(server: Server, contract: Contract): void {
  describe(`${server.name} keeps the contract`, contract.isVariant ? FULL : {}, () => {
    const fixture = forSuite(contract.open);
    const connectWith = (...flags: string[]): Promise<TestClient> =>
      connect(server, { args: [...(fixture().args ?? []), ...flags], env: fixture().env });
    const small = ["--max-output-chars", String(SMALL_BUDGET)];
    const clients = {
      usual: forSuite(() => connectWith()),
      small: forSuite(() => connectWith(...small)),
      json: forSuite(() => connectWith("--output", "json")),
      smallJson: forSuite(() => connectWith("--output", "json", ...small)),
    };

    itListsTools(server, contract, fixture, clients.usual);

    it("hides what writes or executes under --read-only", async () => {
      const reading = server.tools.filter(({ effect }) => effect === "read");
      const client = forTest(await connectWith("--read-only"));
      expect(await client.toolNames()).toEqual(reading.map(({ name }) => name));
    });

    it("passes doctor", async () => {
      const { args = [], env } = fixture();
      const result = await runBuiltBin(server.name, { args: [...args, "doctor"], env });
      expect(result.stdout).toContain(`${server.name}: ok.`);
      expect(result.exitCode).toBe(0);
    });

    for (const tool of server.tools) {
      describe(tool.name, () => {
        itAnswersCalls(tool, fixture, clients);
        if (tool.follows) itGivesEvidence(server, tool, fixture);
      });
    }
  });
  describeBinOnNewestNode(server, contract.open);
}
