import { expect, it } from "vitest";
import { ScanBudget } from "../src/insights/budget.ts";

const GB = 1024 ** 3;

it("does not let two running queries each spend what is left", () => {
  const budget = new ScanBudget(50);
  const first = budget.reserve({ bytes: GB, basis: "stored_size" });
  const second = budget.reserve({ bytes: GB, basis: "stored_size" });
  first.note(30 * GB);
  second.note(20 * GB);
  expect(second.isExceeded).toBe(false);
  second.note(21 * GB);
  expect(second.isExceeded).toBe(true);
  expect(second.describeExcess()).toMatch(/21 GB.*with the call's other queries, over the limit/);
});

it("frees what a query did not scan", () => {
  const budget = new ScanBudget(50);
  budget.reserve({ bytes: 40 * GB, basis: "estimate" }).settle(10 * GB);
  expect(budget.remainingBytes).toBe(40 * GB);
});
