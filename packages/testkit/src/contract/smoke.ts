import type { Server } from "@faultline-mcp/core";
import { expect, it } from "vitest";
import { connectToBin } from "../client.ts";
import { INSTALL_TIMEOUT_MS } from "../conda.ts";
import { forTest } from "../lifetime.ts";
import { newestNode, newestNodeMissing } from "../newest-node.ts";
import { describeSuite } from "../suites.ts";
import { exampleOf } from "./calls.ts";
import type { Contract } from "./contract.ts";

/** The other tests run on the oldest Node that we support. */
export function describeBinOnNewestNode(server: Server, open: Contract["open"]): void {
  describeSuite(`the ${server.name} bin on the newest Node LTS`, newestNodeMissing(), () => {
    it("answers every tool, with no warning", { timeout: INSTALL_TIMEOUT_MS }, async () => {
      const node = await newestNode();
      const fixture = forTest(await open());
      const { args, env } = fixture;
      const bin = forTest(await connectToBin(server.name, { args, env, node }));
      for (const { name } of server.tools) {
        const { text, isError } = await bin.call(name, exampleOf(name, fixture));
        expect(isError, text).toBe(false);
      }
      expect(bin.stderr).toBe("");
    });
  });
}
