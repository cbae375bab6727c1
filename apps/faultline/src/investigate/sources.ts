import { type Clue, packageFor } from "@faultline-mcp/clues";
import type { Attempt, Evidence, Lead, ToolCall } from "@faultline-mcp/core";
import {
  callsFollowing,
  type Execution,
  evidenceOf,
  execute,
  finishMasks,
  followWith,
  type Toolbox,
  toFailure,
} from "@faultline-mcp/core/internal";
import type { Source } from "./tree.ts";

export type Reading = Attempt<Evidence>;

/** The servers of this process, known only by what their tools declare. */
export class Sources {
  readonly #toolbox: Toolbox;
  readonly #inherited: ToolCall["arguments"];

  constructor(toolbox: Toolbox, inherited: ToolCall["arguments"]) {
    this.#toolbox = toolbox;
    this.#inherited = inherited;
  }

  /** The calls that follow a clue and change nothing. */
  following(clue: Clue): Source[] {
    return callsFollowing(this.#toolbox, clue, this.#inherited).flatMap((call) => {
      const { tool, instance } = this.#toolbox.find(call.tool);
      return tool.effect === "read" ? { server: instance.server.name, call } : [];
    });
  }

  /** Why nothing follows a clue, and what would. */
  whyNotFollowed(clue: Clue): string {
    const fixes = this.#toolbox.instances.flatMap((instance) => {
      const { name, tools } = instance.server;
      const tool = tools.find((tool) => tool.effect === "read" && followWith(tool, clue));
      if (!tool) return [];
      return this.#toolbox.isOn(instance)
        ? `Add ${tool.name} to --tools.`
        : `The ${name} server is off. ${instance.howToTurnOn}`;
    });
    if (fixes.length > 0) return fixes.join(" ");
    if (clue.kind === "lambda_request" && !clue.functionName && !clue.logGroup) {
      return `Its function is not named. Investigate "lambda NAME request ${clue.requestId}".`;
    }
    const server = packageFor(clue)?.split("/").at(-1) ?? "a server that can";
    return `No server that is on can read it. Add ${server} to --servers.`;
  }

  /** Never throws: whatever goes wrong in one call costs only its branch. */
  async read({ call }: Source, signal: AbortSignal, timeoutMs: number): Promise<Reading> {
    try {
      const options = { signal, timeoutMs };
      const execution = await execute(
        this.#toolbox,
        call.tool,
        finishMasks(call.arguments).data,
        options,
      );
      return { ok: true, value: findingsIn(execution) };
    } catch (error) {
      return { ok: false, failure: toFailure(error) };
    }
  }
}

/** They are not followed, but a report that finds nothing else can point to them. */
function withMentionedTickets(evidence: Evidence, mentions: Lead[]): Evidence {
  const tickets = mentions.filter(({ clue }) => clue.kind === "ticket");
  const findings = evidence.findings?.map((finding) =>
    finding.role === "report"
      ? { ...finding, leads: [...(finding.leads ?? []), ...tickets] }
      : finding,
  );
  return { ...evidence, findings };
}

/** A tool that does not say what its result shows is taken at no more than its word. */
function findingsIn({ tool, countable: data, args, clues }: Execution): Evidence {
  const leads = clues.map((clue) => ({
    clue,
    why: "named in the result",
    guess: "the result only mentions it",
  }));
  const evidence = evidenceOf(tool, data, args.parsed);
  if (evidence.findings) return withMentionedTickets(evidence, leads);
  const error = clues.find((clue) => clue.kind === "error")?.signature;
  const summary = `${tool.name} answered, but does not say whether anything failed.`;
  return { ...evidence, findings: [{ role: "report", summary, error, leads }] };
}
