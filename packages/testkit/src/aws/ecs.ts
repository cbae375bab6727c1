import * as z from "zod";
import { type EcsCluster, type EcsRecord, EcsStore } from "./ecs-store.ts";
import {
  ACCOUNT,
  type AwsApi,
  type AwsCall,
  AwsRefusal,
  operation,
  ownAccountOnly,
  PageTokens,
  refuse,
} from "./json-protocol.ts";

const cluster = z.string().default("default");
const batchOf = (most: number): z.ZodType<string[]> => z.array(z.string()).min(1).max(most);
const pagedBy = (size: number): z.ZodObject<{ maxResults: z.ZodType<number> }> =>
  z.strictObject({
    maxResults: z.int().min(1).max(100).default(size),
    nextToken: z.string().optional(),
  });

const listTasksInput = pagedBy(100).extend({
  cluster,
  serviceName: z.string().optional(),
  desiredStatus: z.enum(["RUNNING", "PENDING", "STOPPED"]).default("RUNNING"),
});

/** ECS with its real page and batch limits. Serve it with `startLogsStandIn(new EcsApi())`. */
export class EcsApi implements AwsApi {
  readonly targetPrefix = "AmazonEC2ContainerServiceV20141113";
  readonly iamPrefix = "ecs";
  readonly #stores = new Map<string, EcsStore>();
  readonly #tokens = new PageTokens<number>();

  readonly operations = ownAccountOnly(
    {
      ListClusters: operation(pagedBy(100), ({ maxResults }, call) =>
        this.#page(
          call,
          "clusterArns",
          arnsOf(this.store(call.region, call.account).clusters),
          maxResults,
        ),
      ),
      ListServices: operation(pagedBy(10).extend({ cluster }), (input, call) => {
        const { services } = this.#cluster(input.cluster, call);
        const active = services.filter(({ fields }) => fields.status !== "INACTIVE");
        return this.#page(call, "serviceArns", arnsOf(active), input.maxResults);
      }),
      DescribeServices: operation(
        z.strictObject({ cluster, services: batchOf(10) }),
        (input, call) =>
          describe("services", input.services, this.#cluster(input.cluster, call).services),
      ),
      ListTasks: operation(listTasksInput, ({ serviceName, desiredStatus, ...input }, call) => {
        const tasks = this.#cluster(input.cluster, call)
          .tasks.filter((task) => task.desiredStatus === desiredStatus)
          .filter(({ group }) => !serviceName || group === `service:${serviceName}`);
        return this.#page(call, "taskArns", arnsOf(tasks), input.maxResults);
      }),
      DescribeTasks: operation(z.strictObject({ cluster, tasks: batchOf(100) }), (input, call) =>
        describe("tasks", input.tasks, this.#cluster(input.cluster, call).tasks),
      ),
      DescribeTaskDefinition: operation(
        z.strictObject({ taskDefinition: z.string() }),
        (input, call) => this.#definition(input.taskDefinition, call),
      ),
      ListServiceDeployments: operation(
        pagedBy(20).extend({ cluster, service: z.string() }),
        (input, call) => {
          const service = find(this.#cluster(input.cluster, call).services, input.service);
          if (!service) throw new AwsRefusal("ServiceNotFoundException", "Service not found.");
          return this.#page(call, "serviceDeployments", service.history, input.maxResults);
        },
      ),
      DescribeServiceRevisions: operation(
        z.strictObject({ serviceRevisionArns: batchOf(20) }),
        (input, call) =>
          describe(
            "serviceRevisions",
            input.serviceRevisionArns,
            this.store(call.region, call.account).revisions,
          ),
      ),
    },
    (named, own) => refuse(`Identifier is for ${named}. Your accountId is ${own}`),
  );

  store(region = "us-east-1", account = ACCOUNT): EcsStore {
    const key = `${region} ${account}`;
    const store = this.#stores.get(key) ?? new EcsStore(region, account);
    this.#stores.set(key, store);
    return store;
  }

  #cluster(name: string, { region, account }: AwsCall): EcsCluster {
    const found = find(this.store(region, account).clusters, name);
    if (found) return found;
    throw new AwsRefusal("ClusterNotFoundException", "Cluster not found.");
  }

  #definition(name: string, { region, account }: AwsCall): object {
    const { definitions } = this.store(region, account);
    const found =
      find(definitions, name) ??
      definitions.findLast(({ fields }) => fields.family === name && fields.status === "ACTIVE");
    if (found) return onTheWire({ taskDefinition: found.fields });
    throw new AwsRefusal("ClientException", "Unable to describe task definition.");
  }

  #page(call: AwsCall, field: string, items: unknown[], size: number): object {
    const start = this.#tokens.read(call) ?? 0;
    const end = start + size;
    const nextToken = end < items.length ? this.#tokens.issue(call, end) : undefined;
    return onTheWire({ [field]: items.slice(start, end), nextToken });
  }
}

function arnsOf(records: EcsRecord[]): string[] {
  return records.map(({ arn }) => arn);
}

function find<Found extends EcsRecord>(records: Found[], id: string): Found | undefined {
  return records.find(({ name, arn }) => id === name || id === arn);
}

/** What is missing is no error: it is listed under `failures`. */
function describe(field: string, ids: string[], records: EcsRecord[]): object {
  return onTheWire({
    [field]: ids.flatMap((id) => find(records, id)?.fields ?? []),
    failures: ids.filter((id) => !find(records, id)).map((arn) => ({ arn, reason: "MISSING" })),
  });
}

/** Times travel as epoch seconds. */
function onTheWire(reply: object): object {
  const json = JSON.stringify(reply, function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    return original instanceof Date ? original.getTime() / 1000 : value;
  });
  return JSON.parse(json);
}
