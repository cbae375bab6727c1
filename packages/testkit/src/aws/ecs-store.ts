/** Under AWS's own field names, with Dates for times. */
export type EcsFields = Record<string, unknown>;

interface Placed extends EcsFields {
  cluster?: string;
}

export interface NewEcsService extends Placed {
  /** `family:revision`. */
  taskDefinition: string;
  /** Newest first. Each fills in a completed PRIMARY deployment of the service's definition. */
  deployments?: (EcsFields & { taskDefinition?: string })[];
  /** Newest first, without the leading `(service name)`. */
  events?: { createdAt: Date; message: string }[];
  /** For ListServiceDeployments, which promises no order and no field. */
  history?: (EcsFields & { taskDefinition?: string })[];
}

export interface NewEcsTask extends Placed {
  /** `family:revision`. */
  taskDefinition: string;
  service?: string;
}

export interface EcsRecord {
  name: string;
  arn: string;
  fields: EcsFields;
}

export interface EcsCluster extends EcsRecord {
  services: (EcsRecord & { history: EcsFields[] })[];
  /** ListTasks filters by these, so that a test can leave the fields out of a reply. */
  tasks: (EcsRecord & { group: unknown; desiredStatus: unknown })[];
}

const EVENTS_KEPT = 100;

/** The clusters and task definitions of one region and account. */
export class EcsStore {
  readonly region: string;
  readonly account: string;
  readonly clusters: EcsCluster[] = [];
  readonly definitions: EcsRecord[] = [];
  readonly revisions: EcsRecord[] = [];
  #taskCount = 0;

  constructor(region: string, account: string) {
    this.account = account;
    this.region = region;
  }

  arn(resource: string): string {
    return `arn:aws:ecs:${this.region}:${this.account}:${resource}`;
  }

  addCluster(name = "prod"): EcsCluster {
    const known = this.clusters.find((cluster) => cluster.name === name);
    if (known) return known;
    const cluster = { name, arn: this.arn(`cluster/${name}`), fields: {}, services: [], tasks: [] };
    this.clusters.push(cluster);
    return cluster;
  }

  /** `name` is `family:revision`. */
  addDefinition(name: string, containerDefinitions: EcsFields[], more: EcsFields = {}): string {
    const [family, revision] = name.split(":");
    const arn = this.#definitionArn(name);
    const identity = { taskDefinitionArn: arn, family, revision: Number(revision) };
    const fields = { ...identity, status: "ACTIVE", containerDefinitions, ...more };
    this.definitions.push({ name, arn, fields });
    return arn;
  }

  addService(name: string, service: NewEcsService): string {
    const {
      cluster: clusterName,
      deployments = [{}],
      events = [],
      history = [],
      ...given
    } = service;
    const cluster = this.addCluster(clusterName);
    const arn = this.arn(`service/${cluster.name}/${name}`);
    const { desiredCount = 2, runningCount = desiredCount, pendingCount = 0 } = given;
    const counts = { desiredCount, runningCount, pendingCount };
    const usual = { id: "ecs-svc/1", status: "PRIMARY", rolloutState: "COMPLETED", ...counts };
    const fields = {
      ...{ serviceArn: arn, serviceName: name, clusterArn: cluster.arn, status: "ACTIVE" },
      ...counts,
      ...given,
      taskDefinition: this.#definitionArn(given.taskDefinition),
      deployments: deployments.map(({ taskDefinition = given.taskDefinition, ...deployment }) => ({
        ...usual,
        ...deployment,
        taskDefinition: this.#definitionArn(taskDefinition),
      })),
      events: events
        .slice(0, EVENTS_KEPT)
        .map((event) => ({ ...event, message: `(service ${name}) ${event.message}` })),
    };
    const past = history.map(({ taskDefinition, containerImages, ...deployment }) => ({
      ...deployment,
      targetServiceRevisionArn:
        taskDefinition &&
        this.#addRevision(`${cluster.name}/${name}`, taskDefinition, { containerImages }),
    }));
    cluster.services.push({ name, arn, fields, history: past });
    return arn;
  }

  /** A task with a `stopCode` is stopped, and any other is running. */
  addTask({ cluster: clusterName, service, taskDefinition, ...given }: NewEcsTask): EcsRecord {
    const cluster = this.addCluster(clusterName);
    const name = `a${(++this.#taskCount).toString(16).padStart(31, "0")}`;
    const arn = this.arn(`task/${cluster.name}/${name}`);
    const status = given.stopCode ? "STOPPED" : "RUNNING";
    const group = service ? `service:${service}` : `family:${taskDefinition.split(":")[0]}`;
    const fields = {
      ...{ taskArn: arn, clusterArn: cluster.arn, lastStatus: status, desiredStatus: status },
      taskDefinitionArn: this.#definitionArn(taskDefinition),
      group,
      ...given,
    };
    const listedBy = { group: given.group ?? group, desiredStatus: given.desiredStatus ?? status };
    cluster.tasks.push({ name, arn, fields, ...listedBy });
    return { name, arn, fields };
  }

  #addRevision(service: string, taskDefinition: string, more: EcsFields): string {
    const arn = this.arn(`service-revision/${service}/${this.revisions.length}`);
    const fields = {
      serviceRevisionArn: arn,
      taskDefinition: this.#definitionArn(taskDefinition),
      ...more,
    };
    this.revisions.push({ name: arn, arn, fields });
    return arn;
  }

  #definitionArn(name: string): string {
    return this.arn(`task-definition/${name}`);
  }
}
