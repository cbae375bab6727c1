// Which of the functions behind an API may be the reason for its trouble.
import {
  type CloudWatchClient,
  type IntegratedFunction,
  readTrends,
  type Trend,
} from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, type Lead, type TimeRange } from "@faultline-mcp/core";
import { MINUTE, withDeadline } from "@faultline-mcp/core/internal";
import { sortBy, sumBy } from "es-toolkit";
import { DEFINITIONS, isTrouble } from "./resources.ts";

export interface Backend extends IntegratedFunction {
  /** Its metrics that show trouble from about the time that the API's do. */
  moved?: string[];
}

export interface Backends {
  /** Those behind an API that is in trouble, the likeliest reason first. */
  functions?: Backend[];
  functions_failure?: Failure;
}

const COMPARED = ["Invocations", "Errors", "Throttles", "Duration"];
/** Each costs eight metrics, so these cost half a cent. */
const MOST_COMPARED = 60;
const MOST_FOLLOWED = 5;
const SAME_TIME_MS = 15 * MINUTE;

export async function findBackends(
  client: CloudWatchClient,
  call: Call,
  listFunctions: (call: Call) => Promise<IntegratedFunction[]>,
  range: TimeRange,
  onsets: readonly string[],
): Promise<Backends> {
  // The API's own figures are in hand, and should not wait long for this.
  const patience = { signal: call.signal, timeoutMs: call.remainingMs() / 2 };
  const listed = await attempt(() => withDeadline(patience, listFunctions));
  if (!listed.ok) return { functions_failure: listed.failure };
  const functions = listed.value;
  if (functions.length <= 1) return { functions };
  const { namespace, metrics } = DEFINITIONS.lambda_function;
  const compared = metrics({}).filter(({ name }) => COMPARED.includes(name));
  const watched = functions
    .slice(0, MOST_COMPARED)
    .flatMap(({ name: FunctionName }) =>
      compared.map((metric) => ({ ...metric, namespace, dimensions: { FunctionName } })),
    );
  const read = await attempt(() => readTrends(client, call, watched, range));
  if (!read.ok) return { functions, functions_failure: read.failure };
  const isAtSameTime = ({ moved }: Trend): boolean =>
    onsets.some(
      (onset) => Math.abs(Date.parse(moved?.onset ?? "") - Date.parse(onset)) <= SAME_TIME_MS,
    );
  const judged = functions.map((backend) => {
    const own = read.value.metrics.filter((each) => each.dimensions.FunctionName === backend.name);
    const moved = own.filter((each) => isTrouble(each) && isAtSameTime(each));
    const totalOf = (...names: string[]): number =>
      sumBy(own, ({ name, total = 0 }) => (names.includes(name) ? total : 0));
    return {
      backend: { ...backend, ...(moved.length > 0 && { moved: moved.map(({ name }) => name) }) },
      failed: moved.length > 0 ? totalOf("Errors", "Throttles") : 0,
      invocations: totalOf("Invocations"),
    };
  });
  const ranked = sortBy(judged, [
    ({ backend }) => Number(!backend.moved),
    ({ failed }) => -failed,
    ({ invocations }) => -invocations,
  ]);
  return { functions: ranked.map(({ backend }) => backend) };
}

/** A handler that answers 500 moves no metric of its own, so without a match the busiest are read. */
export function suspectsAmong(functions: readonly Backend[]): { leads: Lead[]; leftOut: number } {
  const matching = functions.filter(({ moved }) => moved);
  const suspects = matching.length > 0 ? matching : functions;
  const leads = suspects.slice(0, MOST_FOLLOWED).map(({ moved, ...named }): Lead => {
    const among = `of the API's ${functions.length} functions`;
    const guess = moved ? `${among}, it moved at the same time` : `it is one ${among}`;
    return {
      clue: { kind: "lambda_function", ...named },
      why: "the API calls it",
      ...(functions.length === 1 ? { isSameIncident: true } : { guess }),
    };
  });
  return { leads, leftOut: suspects.length - leads.length };
}
