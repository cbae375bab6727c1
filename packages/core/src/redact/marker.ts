export const MASK_MARKER = /\[masked:[a-z-]+\]/g;

export function maskFor(kind: string): string {
  return `[masked:${kind}]`;
}

/** Where a secret stands in a text. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}
