import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  CondaEnvironment,
  describeSuite,
  INSTALL_TIMEOUT_MS,
  type TestPython,
} from "@faultline-mcp/testkit";
import { beforeAll } from "vitest";

const PINS = join(import.meta.dirname, "frameworks.yml");

/** Named after its pins, so that a change to them installs afresh. */
const digest = createHash("sha256").update(readFileSync(PINS)).digest("hex").slice(0, 8);
const environment = new CondaEnvironment(`frameworks-${digest}`, ["--file", PINS]);

/** Runs a suite, in the full run, on a Python that has the real packages of `frameworks.yml`. */
export function describeOnFrameworks(name: string, body: (python: TestPython) => void): void {
  describeSuite(name, environment.missing(), () => {
    const python = { version: "3.12", path: "" };
    beforeAll(async () => {
      python.path = await environment.program("python");
    }, INSTALL_TIMEOUT_MS);
    body(python);
  });
}
