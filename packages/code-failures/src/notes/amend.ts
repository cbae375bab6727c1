import { FaultlineError } from "@faultline-mcp/core";
import { asBlock, singleSpaced, today } from "./compose.ts";
import { readFrontMatter, reviseFrontMatter } from "./front-matter.ts";
import { markdownLines, plainText } from "./markdown.ts";
import { appendToSection, outlineOf } from "./sections.ts";

export interface Amendment {
  section?: string;
  text?: string;
  status?: string;
}

/** A change to a note's plain text. */
type Edit = (note: string) => Promise<string>;

const BYTE_ORDER_MARK = "\ufeff";
const LINE_END = /\r\r?\n|\r|\n/;
const AFTER_LINE_END = /(?<=\n|\r(?!\r?\n))/;

/** A note with the amendment made. Every other line stays as saved, with its own line end. */
export async function amendNote(
  saved: string,
  { section, text, status }: Amendment,
): Promise<string> {
  const mark = saved.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  let note = saved.slice(mark.length);
  const { properties } = await readFrontMatter(plainText(note));
  const edits = [
    text && appendText(section && singleSpaced(section), asBlock(text)),
    status && setProperty("status", singleSpaced(status)),
    properties.has("updated") && setProperty("updated", today()),
  ];
  for (const edit of edits) if (edit) note = withChangedLines(note, await edit(plainText(note)));
  return mark + note;
}

function appendText(section: string | undefined, text: string): Edit {
  return async (note) => {
    const { body } = await readFrontMatter(note);
    const amended = appendToSection(body, section, text);
    if (!keepsStructure(body, amended, text)) {
      throw cannotAmend(
        "The note's headings or an unclosed code fence would break up the new text",
      );
    }
    const head = note.slice(0, note.length - body.length);
    return `${head}${head === "" || head.endsWith("\n") ? "" : "\n"}${amended}`;
  };
}

/** Whether each section still reads as it did, and no older line has become code. */
function keepsStructure(body: string, amended: string, text: string): boolean {
  const codeLines = (markdown: string): number =>
    markdownLines(markdown).filter(({ isCode }) => isCode).length;
  const { sections } = outlineOf(amended);
  return (
    codeLines(amended) === codeLines(body) + codeLines(text) &&
    outlineOf(body).sections.every(
      ({ name }) => !name || sections.some((section) => section.name === name),
    )
  );
}

function setProperty(key: string, value: string): Edit {
  return async (note) => {
    const { source, body } = await readFrontMatter(note);
    const block = await reviseFrontMatter(source, { [key]: value });
    // The fences stay as they were written, so only what is between them is replaced.
    const start = note.indexOf("\n", note.indexOf("---")) + 1;
    const entries = block.slice("---\n".length, -"---\n".length);
    const amended =
      body === note
        ? block + note
        : note.slice(0, start) + entries + note.slice(start + source.length);
    const { properties } = await readFrontMatter(amended);
    if (properties.get(key)?.join() !== value)
      throw cannotAmend("The note's front matter is not YAML");
    return amended;
  };
}

/** Takes from `edited`, which is plain text, only the run of lines in which it differs from `saved`. */
function withChangedLines(saved: string, edited: string): string {
  const older = saved.split(AFTER_LINE_END);
  const newer = edited.split(AFTER_LINE_END);
  const isSame = (at: number): boolean => plainText(older.at(at) ?? "") === newer.at(at);
  const most = Math.min(older.length, newer.length);
  let head = 0;
  while (head < most && isSame(head)) head++;
  let tail = 0;
  while (head + tail < most && isSame(-1 - tail)) tail++;
  const lineEnd = LINE_END.exec(older[head - 1] ?? saved)?.[0] ?? "\n";
  const changed = newer
    .slice(head, newer.length - tail)
    .join("")
    .replaceAll("\n", lineEnd);
  return older.slice(0, head).join("") + changed + older.slice(older.length - tail).join("");
}

function cannotAmend(cause: string): FaultlineError {
  return new FaultlineError("invalid_input", `${cause}. Nothing was written. Edit the file.`);
}
