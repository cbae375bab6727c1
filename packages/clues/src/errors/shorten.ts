import type { ErrorClue } from "./error.ts";

const MAX_SIGNATURE_LENGTH = 200;
/** The start names the error, but a chain of wrapped messages ends with the cause. */
const START_SHARE = 0.4;
/** A cut moves this far to fall between words. */
const LONGEST_WORD = 24;
const REQUEST_ID =
  /\b(?:(?:S3 )?Extended )?(?:Request|Host|Trace|Correlation)[ _-]?ID["']?[:=] ?["']?[\w+/=-]{8,200}["']?[,;]?/gi;

/** Cuts a long signature. Mask secrets first, since half of one is not recognised. */
export function shortenError(error: ErrorClue): ErrorClue {
  return { ...error, signature: shortenMessage(error.signature, MAX_SIGNATURE_LENGTH) };
}

/** Fits an error's text in `length` characters: request ids go first, and then the middle. */
export function shortenMessage(message: string, length: number): string {
  if (message.length <= length) return message;
  const text = message.replace(REQUEST_ID, "…").replace(/…(?: …)+/g, "…");
  if (text.length <= length) return text;
  const start = text.slice(0, Math.floor(length * START_SHARE));
  const end = text.slice(text.length - Math.max(length - start.length - 1, 0));
  const [lastSpace, firstSpace] = [start.lastIndexOf(" "), end.indexOf(" ")];
  const head =
    lastSpace > 0 && start.length - lastSpace <= LONGEST_WORD
      ? start.slice(0, lastSpace + 1)
      : start;
  const tail = firstSpace >= 0 && firstSpace <= LONGEST_WORD ? end.slice(firstSpace) : end;
  return `${head}…${tail}`.replace(/…(?: …)+/g, "…").toWellFormed();
}
