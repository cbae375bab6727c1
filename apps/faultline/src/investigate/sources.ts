import { type Clue, type IdClue, kindOf, type NameClue, packageFor } from "@faultline-mcp/clues";
import type { Attempt, Call, Evidence, IncidentWindow, Lead, ToolCall } from "@faultline-mcp/core";
import {
  callsFollowing,
  type Execution,
  evidenceOf,
  execute,
  finishMasks,
  followWith,
  type Toolbox,
  toFailure,
  withDeadline,
} from "@faultline-mcp/core/internal";
import { isOnlyOffered } from "./leads.ts";
import type { Source } from "./tree.ts";

export type Reading = Attempt<Evidence>;

export interface NameSource {
  server: string;
  /** Never throws. */
  lookUp(clue: NameClue | IdClue, call: Call): Promise<Attempt<Lead[]>>;
}

/** The share of the call's time that a server has to say what a name or id is. */
const LOOK_UP_SHARE = 1 / 6;

/** The servers of this process, known only by what their tools declare. */
export class Sources {
  readonly #toolbox: Toolbox;
  readonly #given: ToolCall["arguments"];

  constructor(toolbox: Toolbox, given: ToolCall["arguments"]) {
    this.#toolbox = toolbox;
    this.#given = given;
  }

  /** The calls that follow a clue and change nothing. */
  following(clue: Clue, window?: IncidentWindow): Source[] {
    return callsFollowing(this.#toolbox, clue, this.#given, window).flatMap((call) => {
      const { tool, instance } = this.#toolbox.find(call.tool);
      const { effect, findsChanges, takesLong } = tool;
      return effect === "read"
        ? { server: instance.server.name, call, findsChanges, takesLong }
        : [];
    });
  }

  /** Why nothing follows a clue, and what would. */
  whyNotFollowed(clue: Clue): string {
    const fixes = this.#toolbox.instances.flatMap((instance) => {
      const { name, tools } = instance.server;
      const tool = tools.find(
        (tool) => tool.effect === "read" && !tool.findsChanges && followWith(tool, clue),
      );
      if (!tool) return [];
      return this.#toolbox.isOn(instance)
        ? `Add ${tool.name} to --tools.`
        : `The ${name} server is off. ${instance.howToTurnOn}`;
    });
    if (fixes.length > 0) return fixes.join(" ");
    const missing = kindOf(clue).whyIncomplete?.(clue);
    if (missing) return missing;
    const server = packageFor(clue)?.split("/").at(-1) ?? "a server that can";
    return `No server that is on can read it. Add ${server} to --servers.`;
  }

  /** The servers that are on, and can say what they have of a name. */
  get knowingNames(): NameSource[] {
    const toolbox = this.#toolbox;
    const asked = toolbox.instances.filter((each) => each.server.lookUp && toolbox.isOn(each));
    return asked.map((instance) => ({
      server: instance.server.name,
      lookUp: async (clue, { signal, remainingMs }) => {
        const { server } = instance;
        const limits = { signal, timeoutMs: remainingMs() * LOOK_UP_SHARE };
        try {
          const matches = await withDeadline(limits, async (call) => {
            const masks = toolbox.masksFor(server);
            const context = { ...call, ...masks, service: await instance.service() };
            return server.lookUp?.(finishMasks(clue).data, context, this.#given);
          });
          return { ok: true, value: matches ?? [] };
        } catch (error) {
          return { ok: false, failure: toFailure(error) };
        }
      },
    }));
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

/** Adds mentions such as other tickets, which are not followed but can become next calls. */
function withOffers(evidence: Evidence, mentions: Lead[]): Evidence {
  const offers = mentions.filter(({ clue }) => isOnlyOffered(clue));
  const findings = evidence.findings?.map((finding) =>
    finding.role === "report"
      ? { ...finding, leads: [...(finding.leads ?? []), ...offers] }
      : finding,
  );
  return { ...evidence, findings };
}

/** A tool without findings counts as a report, and each of its clues as a guess. */
function findingsIn({ tool, countable: data, args, clues }: Execution): Evidence {
  const leads = clues.map((clue) => ({
    clue,
    why: "named in the result",
    guess: "the result only mentions it",
  }));
  const evidence = evidenceOf(tool, data, args.parsed);
  if (evidence.findings) return withOffers(evidence, leads);
  const error = clues.find((clue) => clue.kind === "error")?.signature;
  const summary = `${tool.name} answered, but does not say whether anything failed.`;
  return { ...evidence, findings: [{ role: "report", summary, error, leads }] };
}
