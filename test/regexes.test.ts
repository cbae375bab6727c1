import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSync, Visitor } from "oxc-parser";
import { analyse, type Literal } from "scslre";
import { expect, it, vi } from "vitest";
import { ROOT, workspacePackages } from "../scripts/workspace.mjs";

// Logs, tickets and traces hold runs of any length, and one slow match blocks the whole server.

const sources = workspacePackages()
  .filter(({ manifest }) => !manifest.private)
  .flatMap(({ folder }) =>
    readdirSync(join(ROOT, folder, "src"), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => join(folder, "src", name)),
  )
  .map((file) => ({ file, text: readFileSync(join(ROOT, file), "utf8") }));

const ADVICE = {
  Move: "is retried from each character of a run: anchor it, or put a lookbehind before it",
  Trade: "and a later part can share a run between them: make them match different characters",
  Self: "is repeated inside a repeat: make each round start with something else",
};

function slowParts({ source, flags }: Literal): string[] {
  return analyse({ source, flags }).reports.map((report) => {
    const { raw } = report.type === "Trade" ? report.startQuant : report.quant;
    return `on ${JSON.stringify(report.character.pick)}, ${raw} ${ADVICE[report.type]}`;
  });
}

function problemsIn(file: string, regexes: Literal[]): string[] {
  return regexes.flatMap((regex) =>
    slowParts(regex)
      .slice(0, 1)
      .map((part) => `${file}: /${regex.source}/${regex.flags}: ${part}`),
  );
}

function literalsIn(file: string, text: string): Literal[] {
  const literals: Literal[] = [];
  new Visitor({
    Literal(node) {
      if ("regex" in node) literals.push({ source: node.regex.pattern, flags: node.regex.flags });
    },
  }).visit(parseSync(file, text).program);
  return literals;
}

it("has no regular expression literal that is slow on a run of characters", () => {
  expect(sources.flatMap(({ file, text }) => problemsIn(file, literalsIn(file, text)))).toEqual([]);
});

it("builds no such expression from parts when a module loads", async () => {
  const builders = sources.filter(({ text }) => text.includes("new RegExp("));
  const built: { file: string; regex: RegExp }[] = [];
  const recording = new Proxy(RegExp, {
    construct(target, args) {
      const regex: RegExp = Reflect.construct(target, args);
      const caller = new Error().stack?.split("\n")[2]?.replaceAll("\\", "/");
      const builder = builders.find(({ file }) => caller?.includes(file.replaceAll("\\", "/")));
      if (builder) built.push({ file: builder.file, regex });
      return regex;
    },
  });
  vi.resetModules();
  vi.stubGlobal("RegExp", recording);
  try {
    for (const { file } of builders) await import(join(ROOT, file));
  } finally {
    vi.unstubAllGlobals();
  }
  expect(built.length).toBeGreaterThan(0);
  expect(built.flatMap(({ file, regex }) => problemsIn(file, [regex]))).toEqual([]);
});

it.each([
  [String.raw`/\s+$/`, String.raw`/(?<!\s)\s+$/`],
  [String.raw`/^\s+\[cause\]/m`, String.raw`/^[ \t]+\[cause\]/m`],
  [String.raw`/\w+=/`, String.raw`/\b\w+=/`],
  [String.raw`/^\d+\.?\d*$/`, String.raw`/^\d+(?:\.\d*)?$/`],
  [String.raw`/^(?:\w+ ?)+$/`, String.raw`/^\w+(?: \w+)* ?$/`],
])("catches %s, and passes %s", (slow, quick) => {
  const check = (source: string) => problemsIn("a.ts", literalsIn("a.ts", `text.match(${source})`));
  expect(check(slow)).toHaveLength(1);
  expect(check(quick)).toEqual([]);
});
