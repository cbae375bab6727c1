import { expect, it } from "vitest";
import { groupByPattern } from "../src/internal.ts";

it("groups items by the pattern of their line, the most frequent first", () => {
  const [full, first, second] = ["Disk is full", "Retry 1", "Retry 2"].map((text) => ({ text }));
  expect(groupByPattern([full, first, second], (item) => item?.text ?? "")).toEqual([
    { template: "Retry <*>", members: [first, second] },
    { template: "Disk is full", members: [full] },
  ]);
});
