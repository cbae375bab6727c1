import type { Server } from "@faultline-mcp/core";
import { countOf } from "@faultline-mcp/core";
import { mapConcurrently } from "@faultline-mcp/core/internal";
import { describe, it, type TestFunction, type TestOptions } from "vitest";
import { forSuite } from "../lifetime.ts";
import { FULL } from "../suites.ts";
import { dropped, nulled } from "./replies.ts";
import { openRig, type RemoteFixture, type Rig } from "./rig.ts";
import { type Applicability, fromRequest, scopesOf } from "./scopes.ts";
import { FAULTS } from "./table.ts";
import {
  type FaultTest,
  tryCancelling,
  tryEndlessPages,
  tryGzipBomb,
  tryLoss,
  tryRow,
  tryStall,
} from "./trials.ts";

export interface FaultSuite {
  open(): Promise<RemoteFixture>;
  /** The servers that its tools call on, itself among them. */
  among?: readonly Server[];
  /** Fields that are never dropped or nulled. Say why beside each. */
  spared?: string[];
  /** Another API of the same service. It is spared the faults that the shared layer handles alone. */
  isVariant?: boolean;
  /** Another server takes the same client through the quick run, as aws-logs does for AWS. */
  sharesClient?: boolean;
}

const IN_JSON: Applicability = { only: "json" };
const TRIALS_AT_ONCE = 10;
const UMBRELLA_TRIALS_AT_ONCE = 3;
const TIMEOUT_MS = 180_000;

/**
 * Takes every tool of a remote server through every fault, with its contract's example call.
 * A server's tools share one client, so the quick run takes only the first tool on the main API.
 */
export function describeFaults(server: Server, suite: FaultSuite): void {
  const tools = server.tools.map(({ name }) => name);
  const quick = suite.isVariant || suite.among || suite.sharesClient ? 0 : 1;
  describeFaultsOf(server, tools.slice(0, quick), suite, {});
  describeFaultsOf(server, tools.slice(quick), suite, FULL);
}

function describeFaultsOf(
  server: Server,
  tools: string[],
  { open, among = [server], spared, isVariant = false }: FaultSuite,
  options: TestOptions,
): void {
  if (tools.length === 0) return;
  const name = `${server.name} under faults (${countOf(tools.length, "tool")} from ${tools[0]})`;
  describe(name, { timeout: TIMEOUT_MS, ...options }, () => {
    const rig = forSuite(() => openRig(among, tools, open));
    // A trial of the umbrella starts every server, and has shorter deadlines of its own inside.
    const atOnce = among.length > 1 ? UMBRELLA_TRIALS_AT_ONCE : TRIALS_AT_ONCE;
    const everyTool =
      (applicability: Applicability, attempt: FaultTest): TestFunction =>
      async ({ expect, skip }) => {
        const problems = await tryEveryTool(rig(), applicability, attempt, atOnce);
        skip(problems.length === 0, "this service never sends it");
        expect(problems.flat()).toEqual([]);
      };

    for (const row of FAULTS.filter(({ eachVariant }) => eachVariant || !isVariant)) {
      it.concurrent(row.name, everyTool(row, tryRow(row)));
    }
    it.concurrent("missing fields", everyTool(IN_JSON, tryLoss(dropped, spared)));
    it.concurrent("null fields", everyTool(IN_JSON, tryLoss(nulled, spared)));
    it.concurrent("a page token that repeats", everyTool(IN_JSON, tryEndlessPages));
    if (isVariant) return;
    it.concurrent("cancellation", everyTool({}, tryCancelling));
    // Alone, so that its short deadline is not spent on the others.
    it("a stalled body", everyTool({}, tryStall));
    it("a body that unpacks past the limit", async ({ expect }) => {
      const [first] = rig().baselines;
      expect(first && (await tryGzipBomb(rig(), first, fromRequest(0)))).toEqual([]);
    });
  });
}

function tryEveryTool(
  rig: Rig,
  applicability: Applicability,
  attempt: FaultTest,
  atOnce: number,
): Promise<string[][]> {
  const trials = rig.baselines.flatMap((baseline) =>
    scopesOf(baseline, applicability).map((scope) => ({ baseline, scope })),
  );
  return mapConcurrently(trials, atOnce, async ({ baseline, scope }) => {
    const problems = await attempt(rig, baseline, scope);
    return problems.map((problem) => `${baseline.tool}, ${scope.name}, ${problem}`);
  });
}
