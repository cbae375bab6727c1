import { ACCOUNT, AwsRefusal } from "./json-protocol.ts";

export interface NewEvent {
  timestamp: number;
  message: string;
  stream?: string;
}

export interface StoredEvent {
  timestamp: number;
  message: string;
  logStreamName: string;
  eventId: string;
}

export interface GroupOptions {
  region?: string;
  /** Another account's group is reached only by its ARN. */
  account?: string;
  retentionInDays?: number;
  logGroupClass?: "STANDARD" | "INFREQUENT_ACCESS";
}

export interface StoredGroup extends Required<Omit<GroupOptions, "retentionInDays">> {
  name: string;
  arn: string;
  retentionInDays?: number;
  storedBytes: number;
  /** Oldest first. */
  events: StoredEvent[];
}

const NOMINAL_BYTES = 1_000_000;

/** The log groups of every region and account. */
export class LogStore {
  readonly #groups = new Map<string, StoredGroup>();
  /** Accounts that share no logs. `ACCOUNT` is the monitoring account of every other. */
  readonly unlinked = new Set<string>();
  readonly #unwritten = new Map<StoredGroup, () => NewEvent[]>();
  #eventCount = 0;

  /** Adds events to a group, which is created if it is new. */
  add(name: string, events: readonly NewEvent[] = [], options: GroupOptions = {}): StoredGroup {
    const { region = "us-east-1", account = ACCOUNT, logGroupClass = "STANDARD" } = options;
    const arn = arnOf(name, region, account);
    const blank = {
      ...options,
      name,
      arn,
      region,
      account,
      logGroupClass,
      storedBytes: 0,
      events: [],
    };
    const group: StoredGroup = this.#groups.get(arn) ?? blank;
    this.#groups.set(arn, group);
    for (const { timestamp, message, stream = "main" } of events) {
      const eventId = `3${String(this.#eventCount++).padStart(55, "0")}`;
      group.events.push({ timestamp, message, logStreamName: stream, eventId });
      group.storedBytes += message.length;
    }
    group.events.sort((a, b) => a.timestamp - b.timestamp);
    return group;
  }

  /** Adds a group whose events are made when it is first read. Until then its size is nominal. */
  addLazily(name: string, events: () => NewEvent[]): void {
    const group = this.add(name);
    group.storedBytes += NOMINAL_BYTES;
    this.#unwritten.set(group, events);
  }

  /** The groups of these accounts, by default the caller's own, in ASCII order. */
  list(region: string, accounts?: string[], caller = ACCOUNT): StoredGroup[] {
    return [...this.#groups.values()]
      .filter((group) => group.region === region && (accounts ?? [caller]).includes(group.account))
      .filter((group) => this.#reads(caller, group.account))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  find(nameOrArn: string, region: string, caller = ACCOUNT): StoredGroup {
    const group = this.#groups.get(
      nameOrArn.startsWith("arn:") ? nameOrArn : arnOf(nameOrArn, region, caller),
    );
    if (group && !this.#reads(caller, group.account)) {
      throw new AwsRefusal(
        "AccessDeniedException",
        `User: arn:aws:iam::${caller}:user/test is not authorized to access this resource`,
      );
    }
    if (group?.region === region) return this.#written(group);
    throw new AwsRefusal("ResourceNotFoundException", "The specified log group does not exist.");
  }

  #written(group: StoredGroup): StoredGroup {
    const events = this.#unwritten.get(group);
    this.#unwritten.delete(group);
    return events ? this.add(group.name, events()) : group;
  }

  #reads(caller: string, account: string): boolean {
    return caller === account || (caller === ACCOUNT && !this.unlinked.has(account));
  }
}

function arnOf(name: string, region: string, account: string): string {
  return `arn:aws:logs:${region}:${account}:log-group:${name}`;
}

/** The index of the first event at or after a time. */
export function firstAt(events: readonly StoredEvent[], time: number): number {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((events[middle]?.timestamp ?? time) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
