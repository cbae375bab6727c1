export { type Arn, parseArn } from "./arn.ts";
export { type ConsoleLink, parseConsoleLink } from "./aws-links.ts";
export { arnIn, awsPlace, foundIn } from "./aws-place.ts";
export type * from "./clue.ts";
export { describeClue, isPlace, packageFor, uniqueClues } from "./describe.ts";
export { findErrors, shortenError } from "./errors/find-errors.ts";
export { findClues } from "./find.ts";
