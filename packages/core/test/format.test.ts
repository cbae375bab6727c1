import fc from "fast-check";
import { expect, it } from "vitest";
import { formatNumber } from "../src/index.ts";

const intl = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20, signDisplay: "negative" });

it("writes any number as Intl does", () => {
  const decimal = fc.tuple(fc.maxSafeInteger(), fc.nat(24)).map(([n, places]) => n / 10 ** places);
  const examples = [0, -0, 999, -1000, 1234.5678, 1e20, 1e21, 1e-7, Number.NaN, -Infinity];
  fc.assert(
    fc.property(fc.oneof(fc.double(), fc.integer(), decimal), (value) => {
      expect(formatNumber(value)).toBe(intl.format(value));
    }),
    { numRuns: 2000, examples: examples.map((value) => [value]) },
  );
});
