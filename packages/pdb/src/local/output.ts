import type { ProgramOutput } from "../debugger.ts";

const HEAD_CHARS = 16_000;
const TAIL_CHARS = 48_000;
/** A cut moves to a line end within this distance, or else to the end of a field or word. */
const LONGEST_LINE = 4000;
/** Half a secret, or one without its name, would not be masked. */
const FIELD_END = /,|(?<=[^:=]) (?![:=])/g;

/** Holds the start and the end of any amount of output. */
export class OutputBuffer {
  #head = "";
  #tail: string[] = [];
  #tailChars = 0;
  #droppedChars = 0;

  add(text: string): void {
    const room = HEAD_CHARS - this.#head.length;
    this.#head += text.slice(0, room);
    if (text.length <= room) return;
    this.#tail.push(text.slice(room));
    this.#tailChars += text.length - room;
    if (this.#tailChars > 4 * TAIL_CHARS) this.#trim();
  }

  take(): ProgramOutput {
    this.#trim();
    const output = join(this.#head, this.#tail.join(""), this.#droppedChars);
    this.#head = "";
    this.#tail = [];
    this.#tailChars = 0;
    this.#droppedChars = 0;
    return output;
  }

  #trim(): void {
    const kept = this.#tail.join("").slice(-TAIL_CHARS);
    this.#droppedChars += this.#tailChars - kept.length;
    this.#tail = [kept];
    this.#tailChars = kept.length;
  }
}

function breaksIn(text: string): number[] {
  const breaks = text.matchAll(text.includes("\n") ? /\n/g : FIELD_END);
  return Array.from(breaks, ({ index }) => index + 1);
}

function join(head: string, tail: string, dropped: number): ProgramOutput {
  if (dropped === 0) return { text: head + tail, droppedChars: 0 };
  const near = head.length - LONGEST_LINE;
  const start = head.slice(0, near + (breaksIn(head.slice(near)).at(-1) ?? LONGEST_LINE));
  const end = tail.slice(breaksIn(tail.slice(0, LONGEST_LINE))[0] ?? 0);
  return {
    text: `${start}${start.endsWith("\n") ? "" : "\n"}[…]\n${end}`.toWellFormed(),
    droppedChars: dropped + head.length - start.length + tail.length - end.length,
  };
}
