// Logs wrap text in JSON, URLs, HTML and Markdown, often several times over. Secrets are sought in
// the text with all of that undone, and masked where they stand in the original.

const ESCAPE =
  /(?<!\\)\\+(?:u00[0-7][\da-fA-F]|x[0-7][\da-fA-F]|[nrt"'`/*_[\]<>|{}])|%(?:25)*(?:0[9aAdD]|2[\da-fA-F]|[357][a-fA-F]|[46]0)|&(?:quot|apos|lt|gt|amp|#\d{2}|#x[2-7][\da-fA-F]);/g;
const MOST_LAYERS = 6;
const NAMED: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  quot: '"',
  apos: "'",
  lt: "<",
  gt: ">",
  amp: "&",
};

/** For each escape, in order: where its character stands, and how much was dropped up to there. */
type Layer = { at: number; dropped: number }[];

export class Unescaped {
  readonly text: string;
  readonly #source: string;
  readonly #layers: Layer[] = [];

  constructor(source: string) {
    let text = source;
    while (this.#layers.length < MOST_LAYERS) {
      const layer: Layer = [];
      let dropped = 0;
      text = text.replace(ESCAPE, (escaped, index: number) => {
        layer.push({ at: index - dropped, dropped: dropped + escaped.length - 1 });
        dropped += escaped.length - 1;
        return characterOf(escaped);
      });
      if (layer.length === 0) break;
      this.#layers.push(layer);
    }
    this.text = text;
    this.#source = source;
  }

  sourceIndex(index: number): number {
    return this.#layers.reduceRight((at, layer) => at + droppedBefore(layer, at), index);
  }

  /** How a part is written in the original. */
  spelling(start: number, end = start + 1): string {
    return this.#source.slice(this.sourceIndex(start), this.sourceIndex(end));
  }
}

function characterOf(escaped: string): string {
  const body = escaped.replace(/^\\+|^%(?:25(?=..))*|^&|;$/g, "");
  if (/^#\d/.test(body)) return String.fromCharCode(Number(body.slice(1)));
  if (/[\da-f]{2}$/i.test(body)) return String.fromCharCode(Number.parseInt(body.slice(-2), 16));
  return NAMED[body] ?? body;
}

function droppedBefore(layer: Layer, index: number): number {
  let [low, high] = [0, layer.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((layer[middle]?.at ?? index) < index) low = middle + 1;
    else high = middle;
  }
  return layer[low - 1]?.dropped ?? 0;
}
