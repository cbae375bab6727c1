import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  binPath,
  describeOnCondaPythons,
  forTest,
  runBuiltBin,
  sealedEnv,
  tempFolder,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";

const RPDB = join(dirname(binPath("pdb")), "rpdb.js");

describeOnCondaPythons(
  "the built package",
  (python) => {
    it.each(["pdb", "faultline"])("%s prints a folder that Python imports from", async (bin) => {
      const { stdout } = await runBuiltBin(bin, { args: ["python-path"] });
      const program = "import faultline_pdb.rpdb as rpdb; print(rpdb.__file__)";
      const env = sealedEnv({ PYTHONPATH: stdout.trim(), PYTHONDONTWRITEBYTECODE: "1" });
      expect(String(execFileSync(python.path, ["-c", program], { env }))).toContain(
        join("dist", "python", "faultline_pdb"),
      );
    });

    it("runs a script under the rpdb bin, which prints its address", () => {
      const script = join(forTest(tempFolder()).path, "hello.py");
      writeFileSync(script, "print('hello' + ' there')\n");
      const { stdout, stderr } = spawnSync(process.execPath, [RPDB, script], {
        env: sealedEnv({
          FAULTLINE_PYTHON: python.path,
          REMOTE_PDB_PORT: "0",
          REMOTE_PDB_ACCEPT_TIMEOUT: "0.1",
        }),
        input: "c\nq\n",
        encoding: "utf8",
        timeout: 20_000,
      });
      expect(stdout + stderr).toMatch(/127\.0\.0\.1:\d+/);
      expect(stdout).toContain("hello there");
    });
  },
  ["3.12"],
);

it("says so when rpdb finds no Python", () => {
  const env = sealedEnv({ FAULTLINE_PYTHON: "no-such-python" });
  const { status, stderr } = spawnSync(process.execPath, [RPDB], { env, encoding: "utf8" });
  expect([status, stderr]).toEqual([
    127,
    expect.stringContaining("found no Python. FAULTLINE_PYTHON is no-such-python"),
  ]);
});
