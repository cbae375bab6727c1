import type { Evidence, Finding, Server, Tool, ToolCall } from "@faultline-mcp/core";
import { expect } from "vitest";
import type { Launch } from "./bin.ts";
import { connect } from "./client.ts";

const MAX_LINE_CHARS = 200;

/** What a tool's `evidence` makes of a real call, checked for the form that a report relies on. */
export async function evidenceFrom(
  server: Server,
  launch: Omit<Launch, "cwd">,
  name: string,
  args: ToolCall["arguments"],
): Promise<Pick<Evidence, "gaps"> & { findings: Finding[] }> {
  let evidence: Evidence | undefined;
  const watched = (tool: Tool): Tool => ({
    ...tool,
    evidence(data, parsed) {
      evidence = tool.evidence?.(data, parsed);
      return {};
    },
  });
  const client = await connect({ ...server, tools: server.tools.map(watched) }, launch);
  await client.text(name, args).finally(() => client.close());
  if (!evidence?.findings) throw new Error(`${name} gives no findings.`);
  expectForm(evidence);
  const { findings, gaps } = evidence;
  return { findings, ...(gaps && { gaps }) };
}

function expectForm({ findings = [], gaps = [] }: Evidence): void {
  for (const text of [...findings.map(({ summary }) => summary), ...gaps]) {
    expect(text).toMatch(/^.+$/);
    expect(text).not.toMatch(/\bundefined\b|\bNaN\b|\[object Object\]/);
  }
  for (const { role, guess, time, lines = [], leads = [] } of findings) {
    for (const line of lines) expect(line).toMatch(new RegExp(`^.{1,${MAX_LINE_CHARS}}$`));
    if (time !== undefined) expect(time).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
    if (role === "precedent") expect(guess).toBeTruthy();
    if (role === "healthy") expect(leads.map(({ clue }) => clue.kind)).not.toContain("error");
  }
}
