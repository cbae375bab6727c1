import { type Failure, FaultlineError, type MaskingCall } from "@faultline-mcp/core";
import { answerIn, questionIn, type TraceTurn } from "@faultline-mcp/traces";
import type { LangSmithApi, Project, Run } from "./client/index.ts";
import { type LangSmithRunRow, rowsOf } from "./run-rows.ts";

export interface LangSmithTurn extends LangSmithRunRow, TraceTurn {}

/** Reads the content of some root runs, which follow `offset` earlier turns. */
export async function readTurns(
  call: MaskingCall,
  api: LangSmithApi,
  { project, roots, offset }: { project: Project; roots: Run[]; offset: number },
): Promise<{ turns: LangSmithTurn[]; usageFailure?: Failure }> {
  if (roots.length === 0) return { turns: [] };
  const [{ rows, usageFailure }, content] = await Promise.all([
    rowsOf(call, api, project, roots),
    contentOf(call, api, project, roots),
  ]);
  const turns = rows.map((row, index) => {
    const run = content.get(row.id);
    if (!run)
      throw new FaultlineError("upstream", `LangSmith listed run ${row.id}, then lacked it.`);
    const said = {
      input: questionIn(run.inputs, call.mask),
      output: answerIn(run.outputs, call.mask),
    };
    return { turn: offset + index + 1, ...row, ...said };
  });
  return { turns, usageFailure };
}

async function contentOf(
  call: MaskingCall,
  api: LangSmithApi,
  project: Project,
  roots: Run[],
): Promise<Map<string, Run>> {
  const query = { projectIds: [project.id], ids: roots.map(({ id }) => id), content: true };
  const content = new Map<string, Run>();
  for await (const { runs } of api.runs.pages(call, query)) {
    for (const run of runs) content.set(run.id, run);
  }
  return content;
}
