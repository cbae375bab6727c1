import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/workspace.mjs";
import { run } from "./project.ts";
import { CHECKS } from "./scenarios.ts";

/** By package without a bin: an export, and a use of it in which `$` stands for a string. */
const USES = {
  "@faultline-mcp/aws": ["parseLogGroups", "($)"],
  "@faultline-mcp/core": ["code", "($)"],
  "@faultline-mcp/clues": ["findClues", "($)"],
  "@faultline-mcp/traces": ["buildTree", "({ steps: [] }).byId.has($)"],
};

/** Uses the package rightly once, and twice in ways that pass only if its types are `any`. */
export function consumerOf(name: string): string {
  const [exported, use] = CHECKS[name]?.typedUse ?? USES[name];
  const call = (argument: string) => exported + use.replace("$", argument);
  return `import { ${exported} } from "${name}";
const result = await ${call('"text"')};
// @ts-expect-error
result.noSuchField;
// @ts-expect-error
${call("true")};
`;
}

/** Checks the installed declarations too. Node's types are borrowed, so as to install nothing. */
export async function typeCheck(project: string, source: string): Promise<void> {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: false,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
  };
  const config = { compilerOptions, files: ["consumer.ts"] };
  writeFileSync(join(project, "consumer.ts"), source);
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify(config));
  await run(project, [join(ROOT, "node_modules/.bin/tsc")]);
}
