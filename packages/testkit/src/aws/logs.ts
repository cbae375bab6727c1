import * as z from "zod";
import { compileFilterPattern } from "./filter-pattern.ts";
import { Insights } from "./insights/api.ts";
import {
  type AwsApi,
  type AwsCall,
  AwsRefusal,
  type AwsStandIn,
  operation,
  PageTokens,
  refuse,
  startAwsStandIn,
} from "./json-protocol.ts";
import { firstAt, LogStore, type StoredEvent, type StoredGroup } from "./log-store.ts";

const groupName = z.string().regex(/^[\w./#-]{1,512}$/);
const streamName = z.string().regex(/^[^:*]{1,512}$/);

const describeInput = z.strictObject({
  logGroupNamePrefix: groupName.optional(),
  includeLinkedAccounts: z.boolean().optional(),
  accountIdentifiers: z.array(z.string().regex(/^\d{12}$/)).optional(),
  limit: z.int().min(1).max(50).default(50),
  nextToken: z.string().optional(),
});

const readInput = z.strictObject({
  logGroupName: groupName.optional(),
  logGroupIdentifier: z
    .string()
    .regex(/^[\w#+=/:,.@-]{1,2048}$/)
    .optional(),
  startTime: z.int().min(0).default(0),
  endTime: z.int().min(0).default(Number.MAX_SAFE_INTEGER),
  limit: z.int().min(1).max(10_000).default(10_000),
  startFromHead: z.boolean().optional(),
  nextToken: z.string().optional(),
});

const getInput = readInput.extend({ logStreamName: streamName });

const filterInput = readInput.extend({
  logStreamNames: z.array(streamName).min(1).max(100).optional(),
  logStreamNamePrefix: streamName.optional(),
  filterPattern: z.string().max(1024).optional(),
  interleaved: z.boolean().optional(),
});

const MAX_PAGE_BYTES = 1024 * 1024;
const BYTES_PER_EVENT = 26;

/** A place between two events, and the way that reading goes on from it. */
interface Position {
  index: number;
  forward: boolean;
}

/** CloudWatch Logs, as strict as its API reference. */
class LogsApi implements AwsApi {
  readonly targetPrefix = "Logs_20140328";
  readonly iamPrefix = "logs";
  readonly store = new LogStore();
  readonly insights = new Insights(this.store);
  /** How many events one request looks at. Where none of them match, the page is empty. */
  scanLimit = Number.POSITIVE_INFINITY;
  /** Behave like an emulator, which always sends the oldest first. */
  ignoresStartFromHead = false;
  readonly #tokens = new PageTokens<Position>();

  readonly operations = {
    ...this.insights.operations,
    DescribeLogGroups: operation(describeInput, (input, call) => this.#describe(input, call)),
    FilterLogEvents: operation(filterInput, (input, call) => this.#filter(input, call)),
    GetLogEvents: operation(getInput, (input, call) => this.#get(input, call)),
  };

  #describe(
    { logGroupNamePrefix = "", limit, ...linked }: z.output<typeof describeInput>,
    call: AwsCall,
  ): object {
    const groups = this.store
      .list(
        call.region,
        linked.includeLinkedAccounts ? linked.accountIdentifiers : undefined,
        call.account,
      )
      .filter(({ name }) => name.startsWith(logGroupNamePrefix));
    const start = this.#tokens.read(call)?.index ?? 0;
    const index = start + limit;
    return {
      logGroups: groups.slice(start, index).map(describeGroup),
      nextToken:
        index < groups.length ? this.#tokens.issue(call, { index, forward: true }) : undefined,
    };
  }

  #filter(input: z.output<typeof filterInput>, call: AwsCall): object {
    const { logStreamNames: streams, logStreamNamePrefix: prefix, startFromHead = true } = input;
    if (streams && prefix) refuse("Cannot specify both logStreamNames and logStreamNamePrefix.");
    if (!startFromHead && input.startTime < Date.UTC(2024, 0, 1)) {
      refuse("startFromHead can be false only when startTime is on or after Jan 1, 2024.");
    }
    const matches = compileFilterPattern(input.filterPattern);
    const isWanted = ({ logStreamName: stream, message }: StoredEvent): boolean =>
      (streams?.includes(stream) ?? stream.startsWith(prefix ?? "")) && matches(message);
    const forward = startFromHead || this.ignoresStartFromHead;
    const page = this.#page({ ...input, endTime: input.endTime + 1 }, call, forward, isWanted);
    return {
      events: page.events,
      nextToken: page.isLast ? undefined : this.#tokens.issue(call, page.end),
    };
  }

  #get(input: z.output<typeof getInput>, call: AwsCall): object {
    const isWanted = (event: StoredEvent): boolean => event.logStreamName === input.logStreamName;
    if (!this.#group(input, call).events.some(isWanted)) {
      throw new AwsRefusal("ResourceNotFoundException", "The specified log stream does not exist.");
    }
    const { events, start, end } = this.#page(input, call, input.startFromHead ?? false, isWanted);
    // At either end of the stream, the token that was sent comes back.
    const onward = (start.index === end.index && input.nextToken) || this.#tokens.issue(call, end);
    const back = this.#tokens.issue(call, { ...start, forward: !start.forward });
    return {
      events: (end.forward ? events : events.reverse()).map(({ timestamp, message }) => ({
        timestamp,
        message,
      })),
      nextForwardToken: end.forward ? onward : back,
      nextBackwardToken: end.forward ? back : onward,
    };
  }

  /** The end time is left out. */
  #page(
    input: z.output<typeof readInput>,
    call: AwsCall,
    forward: boolean,
    isWanted: (event: StoredEvent) => boolean,
  ): { events: StoredEvent[]; start: Position; end: Position; isLast: boolean } {
    const all = this.#group(input, call).events;
    const [low, high] = [firstAt(all, input.startTime), firstAt(all, input.endTime)];
    const start = this.#tokens.read(call) ?? { index: forward ? low : high, forward };
    const left = start.forward ? high - start.index : start.index - low;
    const events: StoredEvent[] = [];
    let [scanned, bytes] = [0, 0];
    while (
      scanned < Math.min(left, this.scanLimit) &&
      events.length < input.limit &&
      bytes < MAX_PAGE_BYTES
    ) {
      const event = all[start.forward ? start.index + scanned : start.index - scanned - 1];
      scanned += 1;
      if (!event || !isWanted(event)) continue;
      events.push(event);
      bytes += event.message.length + BYTES_PER_EVENT;
    }
    const end = { ...start, index: start.index + (start.forward ? scanned : -scanned) };
    return { events, start, end, isLast: scanned >= left };
  }

  #group(
    { logGroupName, logGroupIdentifier }: z.output<typeof readInput>,
    call: AwsCall,
  ): StoredGroup {
    if (!logGroupName === !logGroupIdentifier)
      refuse("Give either logGroupName or logGroupIdentifier.");
    const group = this.store.find(
      logGroupName ?? logGroupIdentifier ?? "",
      call.region,
      call.account,
    );
    if (group.logGroupClass === "STANDARD") return group;
    throw new AwsRefusal(
      "InvalidOperationException",
      "This operation is only supported on the Standard log class.",
    );
  }
}

function describeGroup({
  name,
  arn,
  retentionInDays,
  storedBytes,
  logGroupClass,
}: StoredGroup): object {
  const identity = { logGroupName: name, arn: `${arn}:*`, logGroupArn: arn };
  return {
    ...identity,
    creationTime: Date.UTC(2023, 0, 1),
    retentionInDays,
    storedBytes,
    logGroupClass,
  };
}

export type LogsStandIn = AwsStandIn & { logs: LogsApi };

/** CloudWatch Logs on loopback, with any other services that a test needs on the same endpoint. */
export async function startLogsStandIn(...others: AwsApi[]): Promise<LogsStandIn> {
  const logs = new LogsApi();
  return Object.assign(await startAwsStandIn(logs, ...others), { logs });
}
