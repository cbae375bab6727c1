import { execFileSync } from "node:child_process";
import { beforeAll, describe } from "vitest";
import { CondaEnvironment, INSTALL_TIMEOUT_MS } from "./conda.ts";
import { describeSuite } from "./suites.ts";

/** The oldest and newest that we support, and the first with `sys.monitoring`. */
const VERSIONS = ["3.9", "3.12", "3.15"];

const TEST_TOOLS = ["pytest", "pytest-xdist", "pytest-cov", "pip", "setuptools"];

export interface TestPython {
  /** Such as `3.12`. */
  version: string;
  /** The interpreter. Read it inside a test. */
  path: string;
}

let localPython: TestPython | undefined;

function findLocalPython(): TestPython {
  const program = "import sys; print('%d.%d' % sys.version_info[:2], sys.executable, sep='\\n')";
  const [version = "", path = ""] = String(execFileSync("python3", ["-c", program])).split("\n");
  return { version, path };
}

/** Runs a suite on this machine's Python and, in the full run, on each supported version too. */
export function describeOnPythons(name: string, body: (python: TestPython) => void): void {
  localPython ??= findLocalPython();
  const local = localPython;
  describe(`${name} on this machine's Python`, () => body(local));
  describeOnCondaPythons(name, body);
}

/** Runs a suite, in the full run, on interpreters that have pip and pytest with xdist and cov. */
export function describeOnCondaPythons(
  name: string,
  body: (python: TestPython) => void,
  versions: readonly string[] = VERSIONS,
): void {
  for (const version of versions) {
    const conda = new CondaEnvironment(`python-${version}`, [`python=${version}`, ...TEST_TOOLS]);
    describeSuite(`${name} on Python ${version}`, conda.missing(), () => {
      const python = { version, path: "" };
      beforeAll(async () => {
        python.path = await conda.program("python");
      }, INSTALL_TIMEOUT_MS);
      body(python);
    });
  }
}
