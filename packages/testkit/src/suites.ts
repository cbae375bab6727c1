import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe, it, type TestOptions } from "vitest";
import { REPOSITORY } from "./environment.ts";

/** Options for a slow test or suite: `npm run test:full` runs it, and `npm test` does not. */
export const FULL = { tags: ["full"] } satisfies TestOptions;

/** A suite that needs more than Node and Python. `missing` says what this machine lacks. */
export function describeSuite(name: string, missing: string | undefined, body: () => void): void {
  describeUnlessMissing(name, FULL, missing, body);
}

/** A suite on a public data set, which is read in place and never copied into the project. */
export function describeOnData(name: string, set: string, body: (folder: string) => void): void {
  const folder = resolve(REPOSITORY, process.env.FAULTLINE_DATA ?? "../shared/data", set);
  const missing = existsSync(folder) ? undefined : `FAULTLINE_DATA has no ${set} folder`;
  describeUnlessMissing(name, {}, missing, () => body(folder));
}

function describeUnlessMissing(
  name: string,
  options: TestOptions,
  missing: string | undefined,
  body: () => void,
): void {
  if (missing === undefined) {
    describe(name, options, body);
    return;
  }
  it(name, options, ({ skip }) => {
    if (process.env.FAULTLINE_REQUIRE_SUITES === "1") {
      throw new Error(`FAULTLINE_REQUIRE_SUITES is set, but ${missing}`);
    }
    process.stderr.write(`Skipped "${name}": ${missing}\n`);
    skip(missing);
  });
}
