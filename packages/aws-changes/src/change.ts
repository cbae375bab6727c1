import type { Resource } from "./resource.ts";

export type ChangeSource = "cloudtrail" | "lambda" | "ecs" | "cloudformation";

/** One record of a change, from one source. A deploy leaves several. */
export interface Change {
  source: ChangeSource;
  /** Epoch milliseconds. */
  time: number;
  /** For a stack's update, which lasts. */
  endTime?: number;
  action: string;
  resource: Resource;
  /** The names of the other resources that it changed. */
  alsoChanged?: string[];
  who?: string;
  /** Tells one session from another. */
  actor?: string;
  /** CloudFormation made the request, perhaps under another role than that of whoever deployed. */
  isByStack?: boolean;
  difference: string[];
  commit?: string;
  /** The Lambda version that it is, publishes, or points an alias at. */
  version?: string;
  /** Set when it did not simply succeed. */
  outcome?: string;
}

const LABELLED = /\b(?:commit|git|sha|rev|revision)[ :=_-]{1,3}([0-9a-f]{7,40})(?![0-9a-z])/i;
/** A digit and a letter, or it could be a date or a word. Other lengths are digests and ids. */
const BARE =
  /(?<![0-9a-z])g?(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])([0-9a-f]{40}|[0-9a-f]{7,12})(?![0-9a-z])/;
const UUID_OR_RESOURCE_ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?:ami|sg|vpc|i)-\w+/g;

/** The commit in the first image tag or description that has one. */
export function commitIn(...texts: unknown[]): string | undefined {
  return texts
    .filter((text) => typeof text === "string")
    .map((text) => {
      // Of an image, only the tag counts: its repository's name may end in a generated suffix.
      const isImage = /^[^\s/]+\/\S+$/.test(text);
      const words = isImage ? (/:([\w.-]+)$/.exec(text.split("@")[0] ?? "")?.[1] ?? "") : text;
      const plain = words.replace(UUID_OR_RESOURCE_ID, " ");
      return (LABELLED.exec(plain) ?? BARE.exec(plain))?.[1];
    })
    .find(Boolean);
}
