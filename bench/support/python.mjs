// The programs and the interpreters of the debugger's benchmarks.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inRepository, withTempFolder } from "./folders.mjs";

const PROGRAMS = {
  "crash.py": `def unit_price(order):
    total = order["total"]
    count = len(order["items"])
    return total / count


def report(orders):
    return [unit_price(o) for o in orders]


report([{"id": 1, "total": 30, "items": ["a", "b"]}, {"id": 2, "total": 10, "items": []}])
`,
  "steps.py": `def main():
    total = 0
    for i in range(1_000_000):
        total += i


main()
`,
  "traced.py": `def merge(left, right):
    merged = []
    while left and right:
        smaller = left if left[0] <= right[0] else right
        merged.append(smaller.pop(0))
    return merged + left + right

def merge_sort(values):
    if len(values) <= 1:
        return values
    middle = len(values) // 2
    return merge(merge_sort(values[:middle]), merge_sort(values[middle:]))

def knapsack(capacity, items):
    best = [0] * (capacity + 1)
    for weight, value in items:
        for room in range(capacity, weight - 1, -1):
            if best[room - weight] + value > best[room]:
                best[room] = best[room - weight] + value
    return best[capacity]

class Cart:
    def __init__(self):
        self.lines, self.total = [], 0

    def add(self, product, quantity):
        line = {"product": product, "quantity": quantity, "price": len(product) * quantity}
        self.lines.append(line)
        self.total += line["price"]
        return line

merge_sort([(n * 37) % 101 for n in range(40)])
knapsack(100, [(60, 10), (50, 8), (20, 4), (20, 4), (8, 3), (3, 2)])
cart = Cart()
for number in range(200):
    cart.add(f"product-{number}", number % 5)
`,
  "other.py": "def finish(value):\n    return value\n",
  "loop.py": `import time, other

def add(a, b):
    return a + b

def finish(value):
    return value

def main():
    start = time.process_time()
    total = 0
    for i in range(1_000_000):
        total = add(total, i % 7)
    print("CPU", time.process_time() - start)
    other.finish(finish(total))

main()
`,
  "parent.py": `import subprocess, sys, other

subprocess.run([sys.executable, "-c", open("loop.py").read().replace("other.finish", "")])
other.finish(0)
`,
};

/** Lends `use` a folder that has the programs. */
export function withPrograms(use) {
  return withTempFolder((cwd) => {
    for (const [name, text] of Object.entries(PROGRAMS)) writeFileSync(join(cwd, name), text);
    return use(cwd);
  });
}

/** A program from the conda environments that the full tests install. */
export function cachedProgram(environment, name) {
  const path = inRepository(`.cache/${environment}/bin/${name}`);
  if (!existsSync(path)) throw new Error(`${path} is missing. npm run test:full installs it.`);
  return path;
}
