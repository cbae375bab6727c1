import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { isFolder } from "@faultline-mcp/core/internal";
import { shortPath } from "../render/paths.ts";
import { type Candidate, candidateEnvironments, managerOf } from "./environments.ts";
import { absolutePath, isFile, readIfPresent } from "./files.ts";

const IS_WINDOWS = process.platform === "win32";
const INSIDE_ENVIRONMENT = IS_WINDOWS ? ["Scripts/python.exe", "python.exe"] : ["bin/python"];
const USUAL_NAMES = IS_WINDOWS ? ["python", "py"] : ["python3", "python"];

export interface Interpreter {
  path: string;
  /** Where it was found, in a few words. */
  origin: string;
  /** The variables that activating its environment would set. */
  activation: Record<string, string>;
}

interface Search {
  root: string;
  env: NodeJS.ProcessEnv;
  /** A path, an environment's folder or a name on PATH, in place of the project's own. */
  chosen: string | undefined;
}

export async function findInterpreter(search: Search, signal: AbortSignal): Promise<Interpreter> {
  const { root, env, chosen } = search;
  if (chosen) return chosenInterpreter(chosen, search);
  for await (const candidate of candidateEnvironments(root, env, signal)) {
    const interpreter = interpreterIn(candidate, search);
    if (interpreter) return interpreter;
  }
  const path = USUAL_NAMES.map((name) => onPath(name, env)).find(Boolean);
  if (!path) {
    throw new FaultlineError(
      "not_configured",
      `No Python was found in an environment of ${root}, or on PATH. Give python, or set --python.`,
    );
  }
  const manager = managerOf(root);
  const caveat = manager ? `; this project's ${manager} environment was not found` : "";
  return { path, origin: `${basename(path)} on PATH${caveat}`, activation: {} };
}

function chosenInterpreter(chosen: string, search: Search): Interpreter {
  const places = [search.root, process.cwd()].map((base) => absolutePath(chosen, base));
  const isName = !/[\\/]/.test(chosen);
  const path = (isName && onPath(chosen, search.env)) || places.find(isFile);
  if (path) return { path, origin: shortPath(path, search.root), activation: {} };
  const folder = places.find(isFolder);
  const interpreter = folder && interpreterIn({ folder }, search);
  if (interpreter) return interpreter;
  throw new FaultlineError(
    "not_found",
    `There is no Python interpreter ${abbreviate(chosen, 300)}${isName ? " on PATH" : ""}. ` +
      "Give the path of one, or of an environment's folder.",
  );
}

function interpreterIn(candidate: Candidate, { root, env }: Search): Interpreter | undefined {
  const { folder } = candidate;
  const path = INSIDE_ENVIRONMENT.map((inside) => join(folder, inside)).find(isFile);
  if (!path) return undefined;
  const kind = kindOf(candidate);
  return {
    path,
    origin: `${kind} environment ${shortPath(folder, root)}`,
    activation: {
      [kind === "conda" ? "CONDA_PREFIX" : "VIRTUAL_ENV"]: folder,
      PATH: [dirname(path), env.PATH].filter(Boolean).join(delimiter),
    },
  };
}

function kindOf({ folder, manager }: Candidate): string {
  if (existsSync(join(folder, "conda-meta"))) return "conda";
  if (manager && manager !== "conda") return manager;
  return /^uv *=/m.test(readIfPresent(join(folder, "pyvenv.cfg"))) ? "uv" : "virtual";
}

function onPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const file = IS_WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => absolutePath(file, folder)).find(isFile);
}
