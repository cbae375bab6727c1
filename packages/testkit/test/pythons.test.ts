import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { describeOnCondaPythons } from "../src/index.ts";

describeOnCondaPythons("the test interpreter", (python) => {
  it("is that version, with pytest's plug-ins", () => {
    const program = "import sys, xdist, pytest_cov; print(sys.version)";
    expect(String(execFileSync(python.path, ["-c", program]))).toContain(`${python.version}.`);
  });
});
