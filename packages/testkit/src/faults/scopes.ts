import type { Fault, StandInRequest } from "../stand-in.ts";
import type { Interceptor } from "./proxy.ts";
import { type Baseline, type Exchange, exchangeOf, isAws } from "./rig.ts";
import type { FaultRow } from "./table.ts";

/** Which of a call's requests get a fault. */
export interface Scope {
  name: string;
  /** Concurrent requests vary in number, so a call may end before the scope's first request. */
  mayBeMissed?: boolean;
  covers(exchange: Exchange, index: number): boolean;
}

export type Applicability = Pick<FaultRow, "only" | "eachOperation">;

function appliesTo({ only }: Applicability, { headers, reply }: Exchange): boolean {
  if (only === "json") return reply.json !== undefined;
  return only === undefined || isAws(headers) === (only === "aws");
}

export function fromRequest(first: number): Scope {
  return {
    name: `from request ${first + 1} on`,
    mayBeMissed: first > 0,
    covers: (_exchange, index) => index >= first,
  };
}

/** All requests, and those from the last on: that is where a failure turns into an empty list. */
export function scopesOf({ exchanges }: Baseline, applicability: Applicability): Scope[] {
  const open = exchanges.filter((exchange) => appliesTo(applicability, exchange));
  if (open.length === 0) return [];
  const operations = new Set(open.map(({ operation }) => operation));
  const alone = (name: string): Scope => ({
    name: `on ${name}`,
    covers: ({ operation }) => operation === name,
  });
  return [
    ...[...new Set([0, open.length - 1])].map(fromRequest),
    ...(applicability.eachOperation && operations.size > 1 ? [...operations].map(alone) : []),
  ];
}

export interface Injection {
  intercept: Interceptor;
  /** The requests that got the fault. */
  affected: StandInRequest[];
}

/** Gives `fault`'s reply to the requests in the scope, and the service's own to the rest. */
export function injectFault(
  scope: Scope,
  { times = Number.POSITIVE_INFINITY, ...applicability }: Applicability & Pick<FaultRow, "times">,
  fault: (exchange: Exchange) => Fault,
): Injection {
  const affected: StandInRequest[] = [];
  let seen = 0;
  const intercept: Interceptor = async (request, answer) => {
    const reply = await answer();
    if (typeof reply === "string") return reply;
    const exchange = exchangeOf(request, reply);
    if (!appliesTo(applicability, exchange) || !scope.covers(exchange, seen++)) return reply;
    if (affected.length >= times) return reply;
    affected.push(request);
    return fault(exchange);
  };
  return { intercept, affected };
}
