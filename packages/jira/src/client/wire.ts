import { isRecord } from "@faultline-mcp/core/internal";
import * as z from "zod";

const text = z.string().nullish();
const total = z.number().optional();

export const userSchema = z.object({
  /** Cloud's id of a person. */
  accountId: text,
  /** Data Center's id of a person. */
  name: text,
  displayName: text,
  emailAddress: text,
  active: z.boolean().nullish(),
});

const commentSchema = z.looseObject({
  id: z.coerce.string(),
  author: userSchema.nullish(),
  /** An ADF document on Cloud, wiki markup on Data Center. */
  body: z.unknown().optional(),
  created: text,
  updated: text,
});

/** An absent `toString` would be read as the function that every object inherits. */
const changeItemSchema = z.record(z.string(), z.unknown()).transform((item) => {
  const read = (name: string): string | null =>
    typeof item[name] === "string" ? item[name] : null;
  return {
    field: read("field") ?? read("fieldId") ?? "",
    from: read("fromString") ?? read("from"),
    to: read("toString") ?? read("to"),
  };
});

const changeSchema = z.object({
  id: z.coerce.string(),
  author: userSchema.nullish(),
  created: text,
  items: z.array(changeItemSchema).default([]),
});

export const attachmentSchema = z.object({
  id: z.coerce.string(),
  filename: z.string(),
  size: z.number().catch(0),
  mimeType: text,
  /** The address of its bytes. */
  content: text,
  created: text,
});

export const issueSchema = z.object({
  key: z.string(),
  fields: z.record(z.string(), z.unknown()).default({}),
  /** With `expand: ["names"]`: each field's name by its id. */
  names: z.record(z.string(), text).nullish(),
  /** With `expand: ["schema"]`: each field's type by its id. */
  schema: z.record(z.string(), z.looseObject({ type: text, custom: text }).nullish()).nullish(),
});

export const commentsSchema = z.object({ comments: z.array(commentSchema), total });

export const changesSchema = z.object({ values: z.array(changeSchema), total });

export const expandedChangesSchema = z.object({
  changelog: z.object({ histories: z.array(changeSchema) }),
});

export const fieldNamesSchema = z.array(z.object({ id: z.string(), name: text }));

export const searchSchema = z.object({
  issues: z.array(issueSchema),
  nextPageToken: text,
  total: z.number().nullish(),
});

export type User = z.output<typeof userSchema>;
export type Attachment = z.output<typeof attachmentSchema>;
export type Issue = z.output<typeof issueSchema>;
export type Comment = z.output<typeof commentSchema>;
export type Change = z.output<typeof changeSchema>;

/** The value at a path, since any part of a ticket may be hidden, unset or of another shape. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), value);
}

export function textAt(value: unknown, ...path: string[]): string | null {
  const found = at(value, ...path);
  return (typeof found === "string" && found) || (typeof found === "number" ? String(found) : null);
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function personAt(value: unknown, name: string): string | null {
  return textAt(value, name, "displayName") ?? textAt(value, name, "name");
}

export interface FilePart {
  /** The byte to start at. */
  from: number;
  /** How much must be in `head`, if the file has it. */
  firstBytes: number;
}

export interface Download {
  /** Where `head` starts in the file: 0 if the server ignored the range. */
  start: number;
  head: Buffer;
  rest?: AsyncIterable<Buffer>;
}
