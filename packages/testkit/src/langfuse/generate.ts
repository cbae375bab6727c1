import { DAY } from "@faultline-mcp/core/internal";
import { LangfuseData, type ObservationSpec } from "./store.ts";

export interface GenerateOptions {
  seed: number;
  /** Exactly this many are made, about five to a trace. All start in [start, end). */
  observations: number;
  start: number | string | Date;
  end: number | string | Date;
  /** How many users there may be. One trace in ten has none. */
  users?: number;
}

const LONGEST_TRACE_MS = 30_000;
const PRICES: Record<string, { input: number; output: number } | undefined> = {
  "gpt-4o": { input: 2.5e-6, output: 1e-5 },
  "gpt-4o-mini": { input: 1.5e-7, output: 6e-7 },
  "claude-sonnet-4-5": { input: 3e-6, output: 1.5e-5 },
  "local-llama": undefined,
};

/** A busy project, the same for the same options. The model `local-llama` has no price. */
export function generateLangfuseData(options: GenerateOptions): LangfuseData {
  const data = new LangfuseData();
  const dice = new Dice(options.seed);
  for (const [modelName, prices] of Object.entries(PRICES)) {
    if (prices) data.addModel({ modelName, prices });
  }
  while (data.observations.length < options.observations) {
    const size = Math.min(2 + dice.below(7), options.observations - data.observations.length);
    const rootless = dice.oneIn(50);
    const user = dice.oneIn(10) ? null : `user-${dice.below(options.users ?? 1500)}`;
    data.addTrace({
      name: dice.pick(["answer-question", "summarize-ticket", "plan-trip"]),
      start: startOf(dice, options),
      userId: user,
      sessionId: user && `${user}-session-${dice.below(3)}`,
      tags: [
        ...(dice.oneIn(8) ? [] : [`service:${dice.pick(["chat", "search", "billing"])}`]),
        `tier:${dice.pick(["free", "pro"])}`,
      ],
      environment: dice.oneIn(5) ? "staging" : "production",
      release: dice.pick(["1.4.0", "1.5.0"]),
      input: { question: `Where is order ${dice.below(100_000)}?` },
      output: "It is on its way.",
      rootless,
      propagates: rootless || data.traces.length % 2 === 0,
      children: Array.from({ length: rootless ? size : size - 1 }, () => step(dice)),
    });
  }
  return data;
}

/** One trace in forty starts just before midnight, so that its steps fall on two days. */
function startOf(dice: Dice, { start, end }: GenerateOptions): number {
  const first = new Date(start).getTime();
  const time = first + dice.below(new Date(end).getTime() - LONGEST_TRACE_MS - first);
  const beforeMidnight = time - (time % DAY) - 50;
  return dice.oneIn(40) && beforeMidnight >= first ? beforeMidnight : time;
}

function step(dice: Dice): ObservationSpec {
  const durationMs = 100 + dice.below(3000);
  if (dice.oneIn(3)) {
    const name = dice.pick(["search-orders", "fetch-policy"]);
    const failure = dice.oneIn(15) && { error: `Timed out after ${durationMs} ms` };
    return { type: "TOOL", name, durationMs, ...failure };
  }
  const model = dice.pick(Object.keys(PRICES));
  if (dice.oneIn(60)) return { name: "chat", model, durationMs, error: "429 Rate limit reached" };
  const [input, output] = [50 + dice.below(4000), 10 + dice.below(800)];
  const price = PRICES[model];
  const cost = price && {
    costDetails: { input: input * price.input, output: output * price.output },
  };
  return { name: "chat", model, durationMs, usageDetails: { input, output }, ...cost };
}

/** A linear congruential generator, of which only the high bits are used. */
class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick(choices: string[]): string {
    return choices[this.below(choices.length)] ?? "";
  }
}
