import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/workspace.mjs";
import { run } from "./project.ts";

/** By package: an export, and a use of it in which `$` stands for a string. */
const USES = {
  "faultline-mcp": ["createFaultline", "().investigate({ clue: $ })"],
  "@faultline-mcp/aws-ecs": ["createAwsEcs", "().diagnoseEcsService({ service: $ })"],
  "@faultline-mcp/aws-logs": ["createAwsLogs", "().getLambdaInvocation({ request_id: $ })"],
  "@faultline-mcp/aws-sfn": ["createAwsSfn", "().diagnoseStepFunction({ target: $ })"],
  "@faultline-mcp/code-failures": ["createCodeFailures", "().searchPastBugs({ query: $ })"],
  "@faultline-mcp/jira": ["createJira", "().getJiraTicket({ issue_key: $ })"],
  "@faultline-mcp/langfuse": ["createLangfuse", "().getTraceDetail({ traceId: $ })"],
  "@faultline-mcp/langsmith": ["createLangSmith", "().getLangsmithRunDetails({ run_id: $ })"],
  "@faultline-mcp/pdb": ["createPdb", "().startDebug({ file_path: $ })"],
  "@faultline-mcp/aws": ["parseLogGroups", "($)"],
  "@faultline-mcp/core": ["code", "($)"],
  "@faultline-mcp/clues": ["findClues", "($)"],
  "@faultline-mcp/traces": ["buildTree", "({ steps: [] }).byId.has($)"],
};

/** Uses the package rightly once, and twice in ways that pass only if its types are `any`. */
export function consumerOf(name: string): string {
  const [exported, use] = USES[name];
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
