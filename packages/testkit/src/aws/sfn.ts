import * as z from "zod";
import {
  type AwsApi,
  type AwsCall,
  AwsRefusal,
  operation,
  ownAccountOnly,
  PageTokens,
} from "./json-protocol.ts";
import { type LogsStandIn, startLogsStandIn } from "./logs.ts";
import { SfnStore, type StoredExecution, type StoredMachine } from "./sfn-store.ts";

const arn = z.string().min(1).max(2000);
const paging = z.strictObject({
  maxResults: z.int().min(0).max(1000).default(100),
  nextToken: z.string().min(1).optional(),
});
const includedData = z.enum(["ALL_DATA", "METADATA_ONLY"]).default("ALL_DATA");
const ofExecution = z.strictObject({ executionArn: arn, includedData });
const historyInput = paging.extend({
  executionArn: arn,
  reverseOrder: z.boolean().optional(),
  includeExecutionData: z.boolean().default(true),
});
const listInput = paging.extend({
  stateMachineArn: arn.optional(),
  mapRunArn: arn.optional(),
  statusFilter: z
    .enum(["RUNNING", "SUCCEEDED", "FAILED", "TIMED_OUT", "ABORTED", "PENDING_REDRIVE"])
    .optional(),
});

const CREATED = Date.UTC(2025, 0, 1) / 1000;

/** Step Functions, as strict as its API reference. */
class SfnApi implements AwsApi {
  readonly targetPrefix = "AWSStepFunctions";
  readonly iamPrefix = "states";
  readonly store = new SfnStore();
  /** A page may hold fewer items than were asked for. */
  pageLimit = 1000;
  readonly #tokens = new PageTokens<number>();

  readonly operations = ownAccountOnly(
    {
      ListStateMachines: operation(paging, (input, call) => {
        const machines = [...this.store.machines.values()]
          .filter(({ region, account }) => region === call.region && account === call.account)
          .map(({ name, arn, type }) => ({
            name,
            stateMachineArn: arn,
            type,
            creationDate: CREATED,
          }));
        return this.#page("stateMachines", machines, input.maxResults, call);
      }),
      DescribeStateMachine: operation(
        z.strictObject({ stateMachineArn: arn, includedData }),
        (input, call) =>
          describeMachine(this.#machine(input.stateMachineArn, call), input.includedData),
      ),
      DescribeStateMachineForExecution: operation(ofExecution, (input, call) => {
        const { machine, definition } = this.#standard(input.executionArn, call);
        return describeMachine({ ...machine, definition, type: undefined }, input.includedData);
      }),
      DescribeExecution: operation(ofExecution, (input, call) => {
        const { machine, described } = this.#execution(input.executionArn, call);
        return decrypted(machine, described, input.includedData === "ALL_DATA");
      }),
      GetExecutionHistory: operation(historyInput, (input, call) => {
        const { machine, events } = this.#standard(input.executionArn, call);
        const ordered = input.reverseOrder ? [...events].reverse() : events;
        const page = this.#page("events", ordered, input.maxResults, call);
        return decrypted(machine, page, input.includeExecutionData);
      }),
      ListExecutions: operation(listInput, (input, call) =>
        this.#page("executions", this.#list(input, call), input.maxResults, call),
      ),
      DescribeMapRun: operation(z.strictObject({ mapRunArn: arn }), (input) =>
        this.#mapRun(input.mapRunArn),
      ),
    },
    denyAccount,
  );

  #list(input: z.output<typeof listInput>, call: AwsCall): object[] {
    const { stateMachineArn, mapRunArn, statusFilter } = input;
    if (!stateMachineArn === !mapRunArn || (statusFilter === "PENDING_REDRIVE" && !mapRunArn)) {
      throw new AwsRefusal("ValidationException", "Invalid combination of ARNs and status filter");
    }
    if (mapRunArn) this.#mapRun(mapRunArn);
    if (stateMachineArn && this.#machine(stateMachineArn, call).type === "EXPRESS") {
      throw notForExpress();
    }
    return [...this.store.executions.values()]
      .filter((each) => each.mapRunArn === mapRunArn)
      .filter((each) => mapRunArn || each.machine.arn === stateMachineArn)
      .map(({ described: { input: _, output, error, cause, ...summary } }) => summary)
      .filter(({ status }) => !statusFilter || status === statusFilter)
      .sort((a, b) => Number(b.stopDate ?? b.startDate) - Number(a.stopDate ?? a.startDate));
  }

  #page(key: string, items: readonly object[], maxResults: number, call: AwsCall): object {
    const start = this.#tokens.read(call) ?? 0;
    const end = start + Math.min(maxResults || 100, this.pageLimit);
    const nextToken = end < items.length ? this.#tokens.issue(call, end) : undefined;
    return { [key]: items.slice(start, end), nextToken };
  }

  #machine(arn: string, { region }: AwsCall): StoredMachine {
    const machine = this.store.machines.get(arn);
    if (machine?.region === region) return machine;
    throw new AwsRefusal("StateMachineDoesNotExist", `State Machine Does Not Exist: '${arn}'`);
  }

  #execution(arn: string, { region }: AwsCall): StoredExecution {
    const execution = this.store.executions.get(arn);
    if (arn.includes(":express:") && !execution?.mapRunArn) throw invalidArn();
    if (execution?.machine.region === region) return execution;
    throw new AwsRefusal("ExecutionDoesNotExist", `Execution Does Not Exist: '${arn}'`);
  }

  #standard(arn: string, call: AwsCall): StoredExecution {
    if (arn.includes(":express:")) throw invalidArn();
    return this.#execution(arn, call);
  }

  #mapRun(arn: string): object {
    const mapRun = this.store.mapRuns.get(arn);
    if (mapRun) return mapRun;
    throw new AwsRefusal("ResourceNotFound", `Map Run Does Not Exist: '${arn}'`);
  }
}

function denyAccount(_named: string, own: string): never {
  throw new AwsRefusal(
    "AccessDeniedException",
    `User: arn:aws:iam::${own}:user/test is not authorized to access this resource`,
  );
}

function invalidArn(): AwsRefusal {
  return new AwsRefusal(
    "InvalidArn",
    "Invalid Arn: 'Resource type not valid in this context: express'",
  );
}

function notForExpress(): AwsRefusal {
  return new AwsRefusal(
    "StateMachineTypeNotSupported",
    "This operation is not supported by this type of state machine",
  );
}

const ENCRYPTED_FIELDS = ["input", "output", "parameters", "error", "cause"];

/** The reply, without its data if none was asked for. Data takes the state machine's key. */
function decrypted(machine: StoredMachine, reply: object, withData: boolean): object {
  if (!withData) {
    return JSON.parse(
      JSON.stringify(reply, (key, value) => (ENCRYPTED_FIELDS.includes(key) ? undefined : value)),
    );
  }
  if (!machine.isKeyDenied) return reply;
  throw new AwsRefusal(
    "KmsAccessDeniedException",
    "The caller is not allowed to use the key of this state machine",
  );
}

function describeMachine(machine: StoredMachine, included: string): object {
  const withData = included === "ALL_DATA";
  const { name, arn, type, region, account, definition, logging } = machine;
  const logGroupArn = `arn:aws:logs:${region}:${account}:log-group:${logging?.group}:*`;
  const described = {
    stateMachineArn: arn,
    name,
    type,
    status: "ACTIVE",
    creationDate: CREATED,
    roleArn: `arn:aws:iam::${account}:role/${name}`,
    definition: JSON.stringify(withData ? definition : {}),
    loggingConfiguration: logging
      ? {
          level: logging.level ?? "ALL",
          includeExecutionData: logging.includeExecutionData ?? true,
          destinations: [{ cloudWatchLogsLogGroup: { logGroupArn } }],
        }
      : { level: "OFF", includeExecutionData: false },
    tracingConfiguration: { enabled: false },
  };
  return decrypted(machine, described, withData);
}

export type SfnStandIn = LogsStandIn & { sfn: SfnApi };

/** Step Functions and CloudWatch Logs at one URL, with any other services. `serveLambda` adds Lambda. */
export async function startSfnStandIn(...others: AwsApi[]): Promise<SfnStandIn> {
  const sfn = new SfnApi();
  return Object.assign(await startLogsStandIn(sfn, ...others), { sfn });
}
