import { readFreeName, readReference } from "@faultline-mcp/clues";
import * as z from "zod";

/**
 * An argument that takes an id, a key, an ARN, a link, or a name without spaces. The tool gets it
 * bare, whatever markup, redirect or sentence it was pasted in.
 */
export const referenceInput: z.ZodString = z.string().overwrite(readReference);

/** The same where the name may be any text, such as a file's, and so keeps its own punctuation. */
export const freeNameInput: z.ZodString = z.string().overwrite(readFreeName);
