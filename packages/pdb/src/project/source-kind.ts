import { basename, extname } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { isFolder } from "@faultline-mcp/core/internal";
import { readIfPresent } from "./files.ts";

const TEST_FILE = /^(?:tests?|test_.*|.*_tests?)\.py$/;
const TEST_DEFINITION = /^(?:(?:async )?def test|class Test)/m;
const TEST_CASE = /^class \w+\([\w., ]{0,200}TestCase\b/m;
/** A main block, or a statement at the top level that runs the tests. */
const RUNS_ITSELF =
  /^(?:if [^\n]{0,20}__name__ |if [^\n]{0,20}__main__|(?:sys\.exit\(|asyncio\.run\()?(?:(?:unittest\.|pytest\.)?main|test\w{0,200})\()/m;

/** How to run a path for which no runner was named. It throws if that is not Python. */
export function kindOfSource(path: string): "script" | "tests" {
  const name = basename(path);
  if (isFolder(path)) {
    throw notPython(`${path} is a folder. Give a file in it, or use_pytest, or module.`);
  }
  const extension = extname(name).toLowerCase();
  const text = readIfPresent(path).replace(/^\uFEFF/, "");
  if (extension !== ".py" && extension !== ".pyw" && !isPythonText(text, extension)) {
    throw notPython(
      `${path} is not a Python file. Give a .py file, or a script with a Python #! line.`,
    );
  }
  const hasTests = TEST_CASE.test(text) || (TEST_FILE.test(name) && TEST_DEFINITION.test(text));
  return hasTests && !RUNS_ITSELF.test(text) ? "tests" : "script";
}

function isPythonText(text: string, extension: string): boolean {
  const [firstLine = ""] = text.split("\n", 1);
  if (firstLine.startsWith("#!")) return /python|pypy|\buv\b/.test(firstLine);
  return extension === "" && !text.includes("\0");
}

function notPython(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
