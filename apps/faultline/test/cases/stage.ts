// Puts a case's input into the stand-ins and the notes folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { forTest, startLangfuseStandIn, startWorld, tempFolder } from "@faultline-mcp/testkit";

type World = Awaited<ReturnType<typeof startWorld>>;
type TraceSpec = Parameters<World["langfuse"]["store"]["addTrace"]>[0];

export interface Scene {
  clue?: string;
  logs?: { group: string; stream?: string; minutesAgo?: number; records: (string | string[])[] }[];
  /** A task that stopped 20 minutes ago. */
  ecs?: { service?: string; task: object };
  /** A task that only its service's events still name. */
  expiredTask?: { service: string; id: string };
  jira?: { key: string }[];
  langfuse?: TraceSpec[];
  /** The traces of a Langfuse v4 in its legacy write mode. */
  legacyOnly?: TraceSpec[];
  /** That Langfuse never answers with its traces. */
  hang?: boolean;
  /** By path. */
  notes?: Record<string, string>;
}

export async function stage(scene: Scene) {
  const world = forTest(await startWorld());
  const folder = forTest(tempFolder()).path;
  for (const [path, text] of Object.entries(scene.notes ?? {})) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  addLogs(world, scene);
  addExpiredTask(world, scene);
  for (const ticket of scene.jira ?? []) world.jira.store.add(ticket);
  for (const trace of scene.langfuse ?? []) world.langfuse.store.addTrace(trace);
  const names = { TASK: addStoppedTask(world, scene), FUSE: world.langfuse.url };
  return {
    env: { ...world.env, ...(await startLegacyLangfuse(scene)), BRAIN_PATH: folder },
    fillIn: (text: string): string =>
      text.replace(/\{\{([A-Z]+)(?:-(\d+))?\}\}/g, (_, name, minutes) =>
        minutes ? TIME_FORMS[name](new Date(world.ago(Number(minutes)))) : names[name],
      ),
  };
}

const TIME_FORMS: Record<string, (time: Date) => string> = {
  ISO: (time) => time.toISOString(),
  JSURL: (time) => time.toISOString().replaceAll(":", "*3a"),
  MAIL(time) {
    const name = (part: Intl.DateTimeFormatOptions) =>
      time.toLocaleString("en-US", { ...part, timeZone: "UTC" });
    const [, day, , year, clock] = time.toUTCString().split(" ");
    return `${name({ weekday: "long" })} ${day} ${name({ month: "long" })}, ${year} ${clock} UTC`;
  },
};

function addLogs({ aws, ago }: World, { logs = [] }: Scene): void {
  for (const { group, stream, minutesAgo = 20, records } of logs) {
    const events = records.flatMap((record, index) =>
      [record]
        .flat()
        .map((message, ms) => ({ message, stream, timestamp: ago(minutesAgo - index) + ms })),
    );
    aws.logs.store.add(group, events);
  }
}

function addDefinition({ ecs }: World, family: string): string {
  const options = { "awslogs-group": `/ecs/${family}`, "awslogs-stream-prefix": "ecs" };
  const logConfiguration = { logDriver: "awslogs", options };
  ecs.addDefinition(`${family}:1`, [{ name: "web", image: "web:1", logConfiguration }]);
  return `${family}:1`;
}

function addStoppedTask(world: World, { ecs }: Scene): string | undefined {
  if (!ecs) return undefined;
  const { service, task } = ecs;
  const taskDefinition = addDefinition(world, service ?? "job");
  if (service) world.ecs.addService(service, { taskDefinition, runningCount: 0 });
  const times = { createdAt: new Date(world.ago(25)), stoppedAt: new Date(world.ago(20)) };
  return world.ecs.addTask({ taskDefinition, service, ...times, ...task }).arn;
}

function addExpiredTask(world: World, { expiredTask }: Scene): void {
  if (!expiredTask) return;
  const { service, id } = expiredTask;
  const message = `has started 1 tasks: (task ${id}).`;
  world.ecs.addService(service, {
    taskDefinition: addDefinition(world, service),
    runningCount: 0,
    events: [{ createdAt: new Date(world.ago(120)), message }],
  });
}

async function startLegacyLangfuse({ legacyOnly, hang }: Scene): Promise<object> {
  if (!legacyOnly) return {};
  const langfuse = forTest(await startLangfuseStandIn({ version: "v4-legacy" }));
  for (const trace of legacyOnly) langfuse.store.addTrace(trace);
  if (hang) langfuse.inject("hang", { when: ({ url }) => url.pathname.endsWith("/traces") });
  return langfuse.env;
}
