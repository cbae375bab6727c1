// The Python debugger through MCP, on the interpreters that its tests install into .cache/.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { binOf, withClient } from "./support/bins.mjs";
import { cachedProgram, withPrograms } from "./support/python.mjs";
import { median, timed } from "./support/timing.mjs";

const VERSIONS = ["3.9", "3.12", "3.15"];
const CRASH_ROUNDS = 15;
const STEPS = 500;
const LOOP_ROUNDS = 7;

/** Each runs the same hot loop, and stops or ends after it. */
const LOOPS = {
  "a breakpoint in its function": ["start_debug", { file_path: "loop.py", breakpoints: ["15"] }],
  "a breakpoint in its file": ["start_debug", { file_path: "loop.py", breakpoints: ["7"] }],
  "a breakpoint in another file": [
    "start_debug",
    { file_path: "loop.py", breakpoints: ["other.py:2"] },
  ],
  "a breakpoint in its parent process": [
    "start_debug",
    { file_path: "parent.py", breakpoints: ["other.py:2"] },
  ],
  "break_on, and nothing raised": [
    "start_debug",
    { file_path: "loop.py", break_on: ["KeyError", "escapes_project"] },
  ],
  "trace_call on another function": [
    "trace_call",
    { file_path: "loop.py", function: "never_called" },
  ],
};

export function measure() {
  return withPrograms(async (cwd) => {
    const rows = [];
    for (const version of VERSIONS) rows.push(...(await measureOn(version, cwd)));
    return rows;
  });
}

function measureOn(version, cwd) {
  const python = cachedProgram(`python-${version}`, "python");
  return withClient({ args: [binOf("pdb"), "--python", python], cwd }, async (call) => {
    const rig = {
      call,
      end: () => call("end_debug", {}),
      async python(...words) {
        const running = promisify(execFile)(python, words, { cwd });
        running.child.stdin.end();
        return (await running).stdout;
      },
    };
    const rows = [
      await crash(rig),
      await step(rig),
      await trace(rig),
      ...(await hotLoops(rig, version)),
    ];
    return rows.map((row) => ({ ...row, measure: `${row.measure}, Python ${version}` }));
  });
}

async function crash(rig) {
  const input = { file_path: "crash.py", stop_on_entry: false };
  const [ours, plain] = [[], []];
  let text = "";
  for (let round = 0; round < CRASH_ROUNDS; round++) {
    ours.push(await timed(async () => (text = await rig.call("start_debug", input, /count = 0/))));
    await rig.end();
    plain.push(await timed(() => rig.python("-m", "pdb", "-c", "continue", "crash.py")));
  }
  const [ratio, tokens] = [median(ours) / median(plain), countTokens(text)];
  return {
    measure: "Crash to locals in one call",
    target: "at most 3x `python -m pdb`, under 300 tokens",
    result: `${ratio.toFixed(2)}x (${median(ours).toFixed(0)} against ${median(plain).toFixed(0)} ms), ${tokens} tokens`,
    met: ratio <= 3 && tokens < 300,
  };
}

/** The empty call lists no breakpoints, which never reaches Python. */
async function step(rig) {
  await rig.call("start_debug", { file_path: "steps.py", breakpoints: ["2"] }, /^Hit/);
  await rig.call("clear_breakpoint", { line_number: 2 }, /^Cleared/);
  const [steps, empty] = [[], []];
  for (let round = 0; round < STEPS; round++) {
    steps.push(await timed(() => rig.call("send_pdb_command", { command: "n" }, /locals/)));
    empty.push(await timed(() => rig.call("list_breakpoints", {}, /^No breakpoints/)));
  }
  await rig.end();
  const ratio = median(steps) / median(empty);
  return {
    measure: "One step with locals",
    target: "at most 5x an empty tool call",
    result: `${ratio.toFixed(1)}x (${median(steps).toFixed(2)} against ${median(empty).toFixed(2)} ms)`,
    met: ratio <= 5,
  };
}

async function trace(rig) {
  const input = { file_path: "traced.py", wait_seconds: 40 };
  const lengths = [];
  for (const name of ["merge_sort", "merge", "knapsack", "Cart.add"]) {
    lengths.push((await rig.call("trace_call", { ...input, function: name }, /^#\d/m)).length);
  }
  return {
    measure: "The longest trace_call result, of recursion, nested loops and many calls",
    target: "under 2,500 characters",
    result: String(Math.max(...lengths)),
    met: Math.max(...lengths) < 2500,
  };
}

/** The loop's own CPU time, against a plain run in the same round. */
async function hotLoops(rig, version) {
  const secondsIn = (text) => Number(/^CPU ([\d.]+)/m.exec(text)[1]);
  const limit = Number(version.split(".")[1]) >= 12 ? 1.2 : 12;
  const rows = [];
  for (const [name, [tool, input]] of Object.entries(LOOPS)) {
    const ratios = [];
    for (let round = 0; round < LOOP_ROUNDS; round++) {
      const plain = secondsIn(await rig.python("loop.py"));
      ratios.push(secondsIn(await rig.call(tool, { ...input, wait_seconds: 40 })) / plain);
      await rig.end();
    }
    rows.push({
      measure: `A hot loop with ${name}`,
      target: `at most ${limit}x`,
      result: `${median(ratios).toFixed(2)}x`,
      met: median(ratios) <= limit,
    });
  }
  return rows;
}
