import { describe, expect, it } from "vitest";
import { toHistoryEvent } from "../src/history/event.ts";
import { replay } from "../src/history/replay.ts";
import { pathOf } from "../src/history/visit.ts";
import { generateHistory, type WireEvent } from "./generated-history.ts";

function replayWire(events: WireEvent[]) {
  return replay(
    events.map(({ id, previousEventId: previousId, type, timestamp: _, ...details }) =>
      toHistoryEvent({ id, previousId, type }, Object.values(details)[0]),
    ),
  );
}

describe("replaying generated histories", () => {
  const seeds = Array.from({ length: 600 }, (_, index) => Math.imul(index + 1, 2_654_435_761));

  it("finds the planted state and its Map indexes, and leaves nothing running", () => {
    for (const seed of seeds) {
      const { events, expected } = generateHistory(seed);
      const { ending, visits } = replayWire(events);
      const path = ending?.visit ? pathOf(ending.visit) : [];
      expect({ seed, state: ending?.visit?.name, path }).toMatchObject({
        seed,
        state: expected.state,
        path: expected.path.map((step) => (step.type === "Map" ? step : { state: step.state })),
      });
      expect(visits.filter(({ outcome }) => outcome === "running")).toEqual([]);
    }
  });

  it("places every state of a history that stops at any point", () => {
    for (const seed of seeds.slice(0, 200)) {
      const { events } = generateHistory(seed);
      const head = events.slice(0, (seed >>> 8) % events.length);
      const { ending, visits } = replayWire(head);
      expect(ending).toBeUndefined();
      expect(visits).toHaveLength(head.filter(({ type }) => type.endsWith("Entered")).length);
    }
  });
});
