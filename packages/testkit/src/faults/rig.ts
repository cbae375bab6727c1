import type { Server } from "@faultline-mcp/core";
import { UUID } from "@faultline-mcp/core/internal";
import { vi } from "vitest";
import { type CallOptions, connect } from "../client.ts";
import { exampleOf } from "../contract/calls.ts";
import type { Fixture } from "../contract/contract.ts";
import type { StandIn, StandInReply, StandInRequest } from "../stand-in.ts";
import { changedLines, flawsIn, matchesBaseline, type Outcome } from "./judge.ts";
import { type Interceptor, PASS_THROUGH, startFaultProxy } from "./proxy.ts";

export interface RemoteFixture extends Omit<Fixture, "upstream"> {
  upstream: StandIn | StandIn[];
}

export interface Exchange {
  operation: string;
  headers: StandInRequest["headers"];
  reply: StandInReply;
}

/** A tool's example call when nothing goes wrong. */
export interface Baseline {
  tool: string;
  text: string;
  exchanges: Exchange[];
}

export interface Trial {
  intercept: Interceptor;
  flags?: string[];
  /** Judges the good call afterwards. By default, it must give the baseline result. */
  hasRecovered?(text: string): boolean;
  /** Makes the call, and says what is wrong with how it ended. */
  run(call: (options?: CallOptions) => Promise<Outcome>): Promise<string[]>;
}

export interface Rig {
  baselines: Baseline[];
  /** The credentials that a request gave away, as a careless service would send them back. */
  leakedSecrets(exchange: Exchange): string;
  /** Each problem of one call to a new server under a fault, and of the good call after it. */
  problemsOf(baseline: Baseline, trial: Trial): Promise<string[]>;
  close(): Promise<void>;
}

export function isAws({ authorization = "" }: Exchange["headers"]): boolean {
  return authorization.startsWith("AWS4");
}

export function exchangeOf(request: StandInRequest, reply: StandInReply): Exchange {
  const target = request.headers["x-amz-target"];
  const route = request.url.pathname.replace(/\/[^/]*\d[^/]{3,}/g, "/:id");
  return { operation: String(target ?? route), headers: request.headers, reply };
}

export async function openRig(
  servers: readonly Server[],
  tools: string[],
  open: () => Promise<RemoteFixture>,
): Promise<Rig> {
  // With the date held still, a call gives the same text each time. Timers run as ever.
  vi.setSystemTime(Date.now());
  const fixture = await open();
  const { args = [], env = {}, secrets = [] } = fixture;
  const proxy = await startFaultProxy([fixture.upstream].flat(), env);

  // A new server each time, or its caches would keep the fault from being met.
  async function onNewServer<Result>(
    tool: string,
    flags: string[],
    use: (
      call: (intercept: Interceptor, options?: CallOptions) => Promise<Outcome>,
    ) => Promise<Result>,
  ): Promise<Result> {
    const channel = proxy.open();
    const client = await connect(servers, { args: [...args, ...flags], env: channel.env });
    try {
      return await use(async (intercept, options) => {
        channel.intercept = intercept;
        const { text, isError } = await client.call(tool, exampleOf(tool, fixture), options);
        return {
          text: channel.withoutChannelName(text + client.stderr).replace(UUIDS, "uuid"),
          isError,
        };
      });
    } finally {
      await client.close();
      channel.close();
    }
  }

  const baselines: Baseline[] = [];
  for (const tool of tools)
    baselines.push(await onNewServer(tool, [], (call) => record(tool, call)));

  return {
    baselines,
    leakedSecrets({ headers }) {
      if (isAws(headers)) return env.AWS_SECRET_ACCESS_KEY ?? "";
      const basic = Buffer.from(headers.authorization?.split(" ")[1] ?? "", "base64");
      const sent = JSON.stringify(headers) + basic.toString();
      return secrets.filter((secret) => sent.includes(secret)).join(" ");
    },
    problemsOf: (
      baseline,
      { intercept, flags = [], hasRecovered = (text) => matchesBaseline(text, baseline.text), run },
    ) =>
      onNewServer(baseline.tool, flags, async (call) => {
        let outcome: Outcome | undefined;
        const mishandled = await run(async (options) => {
          outcome = await call(intercept, options);
          return outcome;
        });
        const found = [...(outcome ? flawsIn(outcome, baseline.text, secrets) : []), ...mishandled];
        const shown = changedLines(outcome?.text ?? baseline.text, baseline.text);
        const { text } = await call(PASS_THROUGH);
        return [
          found.length > 0 && `${found.join(", ")}: ${shown}`,
          !hasRecovered(text) && `spoils the next call: ${changedLines(text, baseline.text)}`,
        ].filter((problem) => problem !== false);
      }),
    async close() {
      await proxy.close();
      await fixture.close();
      vi.useRealTimers();
    },
  };
}

/** These differ between calls: each Logs Insights query gets a new one. */
const UUIDS = new RegExp(UUID, "g");

async function record(
  tool: string,
  call: (intercept: Interceptor) => Promise<Outcome>,
): Promise<Baseline> {
  const exchanges: Exchange[] = [];
  const { text, isError } = await call(async (request, answer) => {
    const reply = await answer();
    if (typeof reply !== "string") exchanges.push(exchangeOf(request, reply));
    return reply;
  });
  if (isError || exchanges.length === 0) throw new Error(`${tool} did not read anything: ${text}`);
  return { tool, text, exchanges };
}
