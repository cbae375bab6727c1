import { describe, expect, it } from "vitest";
import { generateIncident, gradeReport, ONE_OFFS, startWorld } from "../src/index.ts";

async function generated(seed: number, now?: number) {
  const world = await startWorld(now);
  try {
    return { ...generateIncident(world, seed), logs: world.aws.logs.store };
  } finally {
    await world.close();
  }
}

describe("a generated incident", () => {
  it("is the same for the same seed", async () => {
    const now = Date.now();
    const [first, second] = [await generated(2, now), await generated(2, now)];
    expect([second.clue, second.truth]).toEqual([first.clue, first.truth]);
  });

  it("has its planted error in the logs, from the onset on", async () => {
    const { logs, truth } = await generated(1);
    const groups = logs.list("us-east-1");
    const planted = groups.filter(({ name }) => !truth.decoys.some((one) => name.endsWith(one)));
    const [first] = planted
      .flatMap(({ name, region }) => logs.find(name, region).events)
      .filter(({ message }) => truth.cause?.every((part) => part.test(message)));
    expect(groups.length).toBeGreaterThan(300);
    expect(first?.timestamp).toBeGreaterThanOrEqual(Number(truth.onset));
    expect(first?.timestamp).toBeLessThan(Number(truth.onset) + 180_000);
  });
});

describe("gradeReport", () => {
  const truth = { cause: [/reserved/], symptom: /throttled/, decoys: ["cursor has expired"] };

  it.each([
    ["throttled at its reserved concurrency", "fact", "right"],
    ["throttled", "fact", "none"],
    ["out of memory", "fact", "wrong fact"],
    ["out of memory", "guess", "wrong guess"],
    ["reserved concurrency, since cursor has expired", "fact", "wrong fact"],
  ])("takes %j as a %s for %s", (summary, certainty, verdict) => {
    const json = JSON.stringify({ cause: { summary, certainty } });
    expect(gradeReport(json, summary, truth).verdict).toBe(verdict);
  });

  it("wants no cause in a healthy account", () => {
    const healthy = { cause: null, decoys: [] };
    const guess = JSON.stringify({ cause: { summary: "a stray error", certainty: "guess" } });
    expect(gradeReport('{"cause":null}', "", healthy).verdict).toBe("right");
    expect(gradeReport(guess, "", healthy).verdict).toBe("wrong guess");
  });
});

it("puts a one-off incident's alarm in its world", async () => {
  const world = await startWorld();
  try {
    const [name = ""] = /Uploads unhealthy/.exec(ONE_OFFS[0]?.(world).clue ?? "") ?? [];
    expect(world.cloudWatch.alarms.get(name)?.fields.StateValue).toBe("ALARM");
  } finally {
    await world.close();
  }
});
