import { awsEnvOf, type World } from "../world.ts";
import { Account, type Alarm, type Metric } from "./account.ts";
import { addBackground, STRAY_ERRORS, TEAMS } from "./background.ts";
import { addFunction, CAUSES, cluesTo, type Planted, type Stage } from "./causes.ts";
import { ALARM_CLUES } from "./clues.ts";
import { BAD_VALUE, inRuntime } from "./failures.ts";
import type { Truth } from "./grade.ts";
import { LambdaFunction } from "./lambda-function.ts";

/** What the person on call has in hand, and what really happened. */
export interface Case {
  kind: string;
  /** The form of the clue, such as `mail`. */
  form: string;
  clue: string;
  /** The name of the alarm that fired, if one did. */
  alarm?: string;
  truth: Truth;
}

const HEALTHY = "healthy";
const CHRONIC_ERROR = "legacy feed has no header row";

/** Seeds take these in turn, so any 18 in a row hold each cause once and three healthy accounts. */
const KINDS = [...Object.keys(CAUSES), HEALTHY, HEALTHY, HEALTHY];

/** Fills an empty world with an account in which nothing is wrong yet. */
export function setStage(world: World, seed: number): Stage & { decoys: string[] } {
  world.env = awsEnvOf(world.aws);
  const account = new Account(world, seed);
  const onset = account.ago(account.random.between(25, 170));
  const decoys = [...addBackground(account, onset), ...STRAY_ERRORS, CHRONIC_ERROR];
  return { account, onset, decoys, team: account.random.pick(TEAMS) };
}

/** Fills an empty world with a large account, and plants the seed's cause in it. */
export function generateIncident(world: World, seed: number): Case {
  const stage = setStage(world, seed);
  const { account, onset, decoys } = stage;
  const kind = KINDS[(seed - 1) % KINDS.length] ?? HEALTHY;
  const { watched, clues, ...truth } = (CAUSES[kind] ?? leaveHealthy)(stage);
  const alarm = watched && account.alarm(alarmName(stage, watched), watched, onset);
  if (alarm && account.random.chance(0.5)) addChronicAlarm(account);
  const forms = alarm && account.random.chance(0.7) ? cluesFrom(alarm) : clues;
  const [form, clue] = account.random.pick(Object.entries(forms));
  return { kind, form, clue, alarm: alarm?.alarmName, truth: { onset, decoys, ...truth } };
}

function cluesFrom(alarm: Alarm): Record<string, string> {
  const forms = Object.entries(ALARM_CLUES).map(([form, write]) => [form, write(alarm)]);
  return Object.fromEntries(forms);
}

/** People name alarms in many ways, and the name need not hold the resource's. */
function alarmName({ account, team }: Stage, { name }: Metric): string {
  return account.random.pick([
    `prod-${team}-${name}`,
    `[P1] ${team} ${name} too high`,
    `${team}-Monitoring${name}Alarm${account.random.hex(8).toUpperCase()}`,
  ]);
}

function leaveHealthy(stage: Stage): Planted {
  const { account, team, onset } = stage;
  const worker = addFunction(stage);
  if (account.random.chance(0.5)) worker.deploy(onset);
  const { alarmName } = account.alarm(`prod-${team}-Errors`, worker.metric("Errors"));
  const general = { "alarm name": alarmName, "what is broken?": "what is broken?" };
  return { cause: null, clues: { ...cluesTo(worker), ...general } };
}

/** An alarm that has been firing for weeks, and that everyone ignores. */
function addChronicAlarm(account: Account): void {
  const feed = new LambdaFunction(account, "legacy-feed", { perMinute: 2 });
  const failure = inRuntime(feed.calls.runtime, BAD_VALUE, CHRONIC_ERROR);
  const since = account.ago(29_000);
  feed.calls.affect(since, 1, { outcome: "threw", failure });
  account.alarm("legacy-feed-errors", feed.metric("Errors"), since);
}
