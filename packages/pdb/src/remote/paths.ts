import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Frame, Stop } from "../model.ts";
import { readSourceLine } from "../project/files.ts";

export interface PathMapping {
  local: string;
  remote: string;
}

/** Translates between our paths and the target's, which may be another system's. */
export class PathMap {
  readonly #given: PathMapping[];
  /** Single files, matched by how their paths end. */
  readonly #guessed: PathMapping[] = [];
  readonly #onGuess: (guess: PathMapping) => void;

  constructor(given: readonly PathMapping[], onGuess: (guess: PathMapping) => void) {
    this.#given = given.map(({ local, remote }) => ({ local: resolve(local), remote }));
    this.#onGuess = onGuess;
  }

  toRemote(local: string): string {
    return this.#translate(local, "local", "remote") ?? local;
  }

  toLocal(remote: string): string {
    return this.#translate(remote, "remote", "local") ?? remote;
  }

  /** The local text of a line. A remote file counts as the same file only if its line is equal. */
  evidence(local: string, line: number): string | undefined {
    return this.toRemote(local) === local ? pythonLine(local, line) : undefined;
  }

  /** Remembers the file that the target took a local path for. */
  learn(local: string, remote: string): void {
    if (local === remote || this.toRemote(local) !== local) return;
    if (!existsSync(local)) return;
    this.#guess({ local, remote });
  }

  localStop(stop: Stop): Stop {
    const frame = this.#localFrame(stop.frame);
    const stack = this.#localStack(stop.stack);
    const exceptions = stop.exceptions?.map((item) =>
      item.file === undefined ? item : { ...item, file: this.toLocal(item.file) },
    );
    const threads = stop.threads?.map((item) => ({ ...item, stack: this.#localStack(item.stack) }));
    return {
      ...stop,
      frame,
      stack,
      ...(exceptions && { exceptions }),
      ...(threads && { threads }),
    };
  }

  #localStack(stack: Stop["stack"]): Stop["stack"] {
    return stack.map((item) => ("file" in item ? this.#localFrame(item) : item));
  }

  #localFrame(frame: Frame): Frame {
    const { file, line, code, library } = frame;
    if (code && !library && this.toLocal(file) === file && !existsSync(file)) {
      const parts = partsOf(file);
      const local = parts
        .map((_, start) => join(process.cwd(), ...parts.slice(start)))
        .find((candidate) => pythonLine(candidate, line) === code);
      if (local) this.#guess({ local, remote: file });
    }
    return { ...frame, file: this.toLocal(file) };
  }

  #guess(mapping: PathMapping): void {
    this.#guessed.push(mapping);
    this.#onGuess(mapping);
  }

  #translate(path: string, from: keyof PathMapping, to: keyof PathMapping): string | undefined {
    const parts = partsOf(path);
    const [best] = [...this.#given, ...this.#guessed]
      .map((mapping) => ({ prefix: partsOf(mapping[from]), root: mapping[to] }))
      .filter(({ prefix }) => prefix.every((part, index) => part === parts[index]))
      .sort((a, b) => b.prefix.length - a.prefix.length);
    if (!best) return undefined;
    const separator = /^(?:[A-Za-z]:)?\\/.test(best.root) ? "\\" : "/";
    return [best.root.replace(/(?<![\\/])[\\/]+$/, ""), ...parts.slice(best.prefix.length)].join(
      separator,
    );
  }
}

/** The first part of an absolute POSIX path is empty. */
function partsOf(path: string): string[] {
  return path.replace(/(?<![\\/])[\\/]+$/, "").split(/[\\/]+/);
}

function pythonLine(file: string, line: number): string | undefined {
  return file.endsWith(".py") ? readSourceLine(file, line) : undefined;
}
