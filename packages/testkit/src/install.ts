// What a server's `test/install.ts` tells the tests that install its package.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./environment.ts";
import { INCIDENTS, startWorld } from "./incidents/index.ts";
import { forTest } from "./lifetime.ts";

/** A real call, and a piece of its answer that only the service or the program could have given. */
interface InstalledCall {
  tool: string;
  input: object;
  /** It must be in the text and in the library's JSON alike. */
  answer: string | RegExp;
  env: Record<string, string>;
}

export interface InstallChecks {
  /** Each sets up a call in a folder. An AWS server's calls load all of its SDK clients. */
  calls: ((folder: string) => Promise<InstalledCall>)[];
  /** An export, and a use of it in which `$` stands for a string. */
  typedUse: [exported: string, use: string];
  /** The AWS SDK clients that it carries, each with the first word of its endpoints' hosts. */
  awsClients?: Record<string, string>;
}

/** A call about one of the scripted incidents. By default, its answer must hold the cause. */
export function callInIncident(
  name: string,
  tool: string,
  inputFrom: (clue: string) => object,
  answer?: string,
): (folder: string) => Promise<InstalledCall> {
  return async (folder) => {
    const world = forTest(await startWorld());
    const incident = INCIDENTS[name]?.(world);
    const expected = answer ?? incident?.cause;
    if (!incident || !expected) throw new Error(`There is no incident "${name}" with a cause.`);
    const BRAIN_PATH = join(folder, "notes");
    cpSync(join(REPOSITORY, "examples/knowledge-base"), BRAIN_PATH, { recursive: true });
    return {
      tool,
      input: inputFrom(incident.clue),
      answer: expected,
      env: { ...world.env, BRAIN_PATH },
    };
  };
}
