/** One call in a stack trace, without its folder or line number, which differ between machines. */
export interface Frame {
  text: string;
  owner: "application" | "dependency" | "runtime";
  language: "python" | "node" | "java" | "go";
}

const JAVA_FRAME =
  /^at (?:\S*\/)?((?:[\w$]+\.)*)([\w$]+\.[\w$<>]+) ?\(\S*(?: Method| Source|\.\w+:\d+|\.java)\)/;
const JAVA_RUNTIME = /^(?:javax?|jdk|sun|com\.sun|kotlin|scala)\./;
const PYTHON_FRAME = /^File "([^"]+)", line \d+(?:, in (\S+))?/;
const NODE_FRAME =
  /^at (?:async |new )?(?:(\S+)(?: \[as \S+\])? \()?([^()]+?)(?::\d+:\d+\)?|(?<=<anonymous>|index \d{1,9})\))[ {,]*$/;
const GO_FUNCTION =
  /^(?:created by )?(?:[\w.-]+\/)*(\w+\.(?:\(\*?[\w[\].]+\)\.)?[\w.[\]]+)(?:\((?:[{.]|0x)[^()]*\)|\(\)| in goroutine \d+)$/;
const GO_RUNTIME = /^(?:created by )?(?:runtime|testing|reflect|sync|net\/http)[./]/;
const GO_LOCATION = /^(\S+\.go):\d+(?: \+0x[\da-f]+)?$/;
const DEPENDENCY_PATH =
  /(?:node_modules|site-packages|dist-packages|pkg\/mod)[\\/](@[\w.-]+[\\/])?([\w.-]+)/;
const RUNTIME_PATH =
  /^(?:node:|internal\/|<|index \d)|[\\/]lib[\\/]python\d|Python\d+\\Lib\\|\/go[\d.-]*\/(?:libexec\/)?src\/[a-z]+\//;

/** No frame is this long, and the patterns above would be slow on a line that is. */
const LONGEST_FRAME = 500;

/** Reads a trimmed line as a frame, if it is one. */
export function readFrame(line: string): Frame | undefined {
  if (line.length > LONGEST_FRAME) return undefined;
  const java = JAVA_FRAME.exec(line);
  if (java) return namedFrame("java", java[2], JAVA_RUNTIME.test(java[1] ?? ""));
  const python = PYTHON_FRAME.exec(line);
  if (python) return fileFrame("python", python[1], python[2]);
  const node = NODE_FRAME.exec(line);
  if (node) return fileFrame("node", node[2], node[1]);
  const go = GO_FUNCTION.exec(line);
  if (go) return namedFrame("go", go[1], GO_RUNTIME.test(line));
  const location = GO_LOCATION.exec(line);
  return location ? fileFrame("go", location[1]) : undefined;
}

function namedFrame(
  language: Frame["language"],
  name: string | undefined,
  isRuntime: boolean,
): Frame {
  return { language, text: name ?? "", owner: isRuntime ? "runtime" : "application" };
}

function fileFrame(language: Frame["language"], path = "", functionName = ""): Frame {
  const file = (path.split(/[\\/]/).at(-1) ?? "").replace(/\.\w+$/, "");
  const text = `${file} ${functionName}`.replace(/<\w+>|\bObject\./g, "");
  const [, scope = "", dependency] = DEPENDENCY_PATH.exec(path) ?? [];
  if (dependency) return { language, text: `${scope}${dependency} ${text}`, owner: "dependency" };
  return { language, text, owner: RUNTIME_PATH.test(path) ? "runtime" : "application" };
}
