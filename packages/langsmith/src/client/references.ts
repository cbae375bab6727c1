import { abbreviate, code, FaultlineError } from "@faultline-mcp/core";
import { UUID } from "@faultline-mcp/core/internal";

export interface RunReference {
  runId: string;
  projectId?: string;
}

const WHOLE_UUID = new RegExp(`^${UUID}$`);
const PROJECT_PATH = new RegExp(`/projects/p/(${UUID})(?:/r/(${UUID}))?`);

/** The id in a project's id or link, and nothing for a name. */
export function parseProjectReference(text: string): string | undefined {
  const given = text.trim().toLowerCase();
  return WHOLE_UUID.test(given) ? given : PROJECT_PATH.exec(given)?.[1];
}

/** Reads a run's id, or a link to it. The link is never fetched. */
export function parseRunReference(text: string): RunReference {
  const given = text.trim().toLowerCase();
  const dashed = given.replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, "$1-$2-$3-$4-$5");
  if (WHOLE_UUID.test(dashed)) return { runId: dashed };
  if (URL.canParse(given)) {
    const { pathname, searchParams } = new URL(given);
    const [, projectId, inPath] = PROJECT_PATH.exec(pathname) ?? [];
    const named = [searchParams.get("peek"), inPath, searchParams.get("peeked_trace")];
    const runId = named.find((id) => id && WHOLE_UUID.test(id));
    if (runId) return { runId, projectId };
  }
  const hint = given.includes("/public/")
    ? "A shared link holds a token, not the run's id: open it and copy the id."
    : "Give the run's UUID, or its link from the project's page.";
  throw new FaultlineError(
    "invalid_input",
    `${code(abbreviate(text, 200))} names no LangSmith run. ${hint}`,
  );
}

/** Cloud's UI is on the API's host without `api.`. A self-hosted one shares the API's. */
export function uiUrlOf(base: URL): string {
  const host = base.host.replace(/(^|\.)api\.(smith\.langchain\.com)$/, "$1$2");
  return `${base.protocol}//${host}${base.pathname.replace(/\/$/, "")}`;
}
