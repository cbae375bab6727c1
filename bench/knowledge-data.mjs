import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inRepository, withTempFolder } from "./support/folders.mjs";

const data = inRepository(process.env.FAULTLINE_DATA ?? "../shared/data");

/** Public Hadoop bug reports (`docs`), and the reports closed as their duplicates (`queries`). */
export function readRows(name) {
  const lines = readFileSync(join(data, "retrieval", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Runs `use` on a temporary knowledge base that has each report's body as a Symptom. */
export function withNotes(reports, use) {
  return withTempFolder((root) => {
    mkdirSync(join(root, "bugs"));
    for (const { id, title, body } of reports) {
      const note = `---\ntype: bug\n---\n\n# BUG: ${title}\n\n## Symptom\n\n${body}\n`;
      writeFileSync(join(root, "bugs", `${id}.md`), note);
    }
    return use(root);
  });
}

const FRAME = /^\s*at\s+[\w.$<>]+\(/;
const EXCEPTION = /[\w.](?:Exception|Error)\b/;

/** The exception and frame lines below a report's title, if there are five frames or more. */
export function traceOf(report) {
  const lines = report.split("\n").slice(1);
  if (lines.filter((line) => FRAME.test(line)).length < 5) return undefined;
  return lines.filter((line) => FRAME.test(line) || EXCEPTION.test(line)).join("\n");
}

/** 1 when a relevant id comes first, 1/2 when second, and 0 when none is among the first ten. */
export function reciprocalRank(ids, relevant) {
  const rank = 1 + ids.slice(0, 10).findIndex((id) => relevant.includes(id));
  return rank > 0 ? 1 / rank : 0;
}
