import { MINUTE } from "@faultline-mcp/core/internal";
import { alarmOn, metricKey } from "../../aws/cloudwatch-store.ts";
import type { World } from "../world.ts";
import { RUNTIMES } from "./failures.ts";
import { noise, Random } from "./random.ts";
import { type Traffic, Workload } from "./workload.ts";

export interface Metric {
  namespace: string;
  name: string;
  dimensions: Record<string, string>;
  statistic?: "Sum" | "Maximum";
  threshold?: number;
}

export interface Alarm extends Required<Metric> {
  alarmName: string;
  arn: string;
  /** When it last changed its state. */
  changedAt: number;
}

const BREACHES_TO_FIRE = 3;
const CALLERS = [
  "assumed-role/deploy/ci",
  "assumed-role/terraform/apply",
  "assumed-role/admin/ops",
];

/** What the resources of one made-up AWS account share: its clock, draws, alarms and history. */
export class Account {
  readonly world: World;
  readonly random: Random;
  /** The start of the present minute, whose data has yet to arrive. */
  readonly now: number;

  constructor(world: World, seed: number) {
    this.world = world;
    this.random = new Random(seed);
    this.now = world.ago(0) - (world.ago(0) % MINUTE);
  }

  ago(minutes: number): number {
    return this.now - Math.round(minutes * MINUTE);
  }

  workload(name: string, given: Partial<Traffic> = {}): Workload {
    const { random } = this;
    const usual = { perMinute: random.between(5, 8), usualMs: random.int(60, 400) };
    const traffic = { name, runtime: random.pick(RUNTIMES), ...usual, ...given };
    return new Workload(traffic, random.int(0, 2 ** 30), this.now);
  }

  /** A series that stays within a tenth of a level. */
  around(level: number): (minute: number) => number {
    const seed = this.random.int(0, 2 ** 30);
    return (minute) => level * (0.9 + 0.2 * noise(seed, (this.now - minute) / MINUTE));
  }

  /** Records a write in CloudTrail, which lists it under one of these names, or under none. */
  record(
    time: number,
    action: string,
    request: object,
    names: string[] = [],
    responseElements?: object,
  ): void {
    const listedAs = this.random.pick([[], ...names.map((name) => [name])]);
    this.world.trail.add({
      time,
      action,
      request,
      listedAs,
      by: this.random.pick(CALLERS),
      responseElements,
    });
  }

  /** Adds an alarm. It fires if its metric breaches for three minutes in a row after `since`. */
  alarm(alarmName: string, metric: Metric, since?: number): Alarm {
    const full = { statistic: "Sum" as const, threshold: 0, ...metric };
    const { cloudWatch } = this.world;
    const arn = cloudWatch.addAlarm(alarmName, {
      ...alarmOn(full.namespace, full.name, full.dimensions, full.threshold),
      ...{ Statistic: full.statistic, TreatMissingData: "notBreaching" },
    });
    if (since === undefined) return { ...full, alarmName, arn, changedAt: this.ago(44_640) };
    const breach = this.#firstBreach(full, since);
    cloudWatch.fire(alarmName, breach, BREACHES_TO_FIRE * MINUTE);
    return { ...full, alarmName, arn, changedAt: breach + BREACHES_TO_FIRE * MINUTE };
  }

  #firstBreach(metric: Required<Metric>, since: number): number {
    const key = metricKey(metric.namespace, metric.name, metric.dimensions);
    const series = this.world.cloudWatch.metrics.get(key);
    let inARow = 0;
    for (let minute = since - (since % MINUTE); minute < this.now; minute += MINUTE) {
      const highest = Math.max(...[series?.at(minute) ?? []].flat());
      inARow = highest > metric.threshold ? inARow + 1 : 0;
      if (inARow === BREACHES_TO_FIRE) return minute - (BREACHES_TO_FIRE - 1) * MINUTE;
    }
    throw new Error(`${key} never breaches ${metric.threshold}, so its alarm would not fire`);
  }
}
