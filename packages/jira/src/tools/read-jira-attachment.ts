import { type Clue, findClues } from "@faultline-mcp/clues";
import {
  code,
  defineTool,
  FaultlineError,
  freeNameInput,
  paragraph,
  parseReply,
  type ToolContext,
} from "@faultline-mcp/core";
import { cursorArgument, formatBytes } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { chooseAttachment } from "../attachments/choose.ts";
import { readContent } from "../attachments/content.ts";
import type { AttachmentImage } from "../attachments/image.ts";
import { searchPattern } from "../attachments/lines.ts";
import { type ReadCall, renderText } from "../attachments/render.ts";
import { type AttachmentText, attachmentCursor, readView } from "../attachments/view.ts";
import { attachmentSchema } from "../client/wire.ts";
import { issueKeyInput, type Jira } from "../service.ts";

interface AttachmentFacts {
  issue_key: string;
  id: string;
  filename: string;
  /** In bytes, as it is stored. */
  size: number;
  /** Older attachments with the same name. */
  older_ids: string[];
}

export type JiraAttachment = AttachmentFacts & (AttachmentText | { image: AttachmentImage });

const NAME = "read_jira_attachment";
const CLUE_CHARACTERS = 16_000;
const LINES_BEFORE_ERROR = 10;
const LINES_AFTER_ERROR = 60;

const lineNumber = z.int().min(1).max(2_000_000_000).optional();

export const readJiraAttachment = defineTool({
  name: NAME,
  description:
    "Jira: read a ticket's attachment: text or a log (gzip too) by line range or search, or a screenshot as an image. A long log opens with its errors.",
  effect: "read",
  input: {
    issue_key: issueKeyInput,
    attachment: freeNameInput.optional().describe("Name, id or link. Optional if only one."),
    search: z.string().max(1000).optional().describe("Text to find, in any case."),
    regex: z.boolean().default(false).describe("search is a regex."),
    context: z.int().min(0).max(100).default(2).describe("Lines around a match."),
    start_line: lineNumber,
    end_line: lineNumber,
    offset: z.int().min(0).max(100_000_000).optional().describe("In one long line."),
    cursor: cursorArgument,
  },
  async run(args, context: ToolContext<Jira>): Promise<JiraAttachment> {
    const { service: jira } = context;
    const { search, start_line = 1, end_line = Infinity } = args;
    if (end_line < start_line) {
      throw new FaultlineError("invalid_input", "end_line is before start_line.");
    }
    if (search !== undefined && args.offset !== undefined) {
      throw new FaultlineError("invalid_input", "offset reads one line, so leave out search.");
    }
    const pattern = search === undefined ? undefined : searchPattern(search, args.regex);
    const from = args.cursor ? attachmentCursor.decode(args.cursor) : undefined;
    const asked = jira.keyOf(args.issue_key);
    const { key, fields } = await jira.api.issue(context, asked, { fields: ["attachment"] });
    const files = parseReply("Jira", fields.attachment ?? [], z.array(attachmentSchema));
    const { file, olderIds } = chooseAttachment(key, files, args.attachment);
    const { id, filename, size } = file;
    const facts = { issue_key: key, id, filename, size, older_ids: olderIds };
    const content = await readContent(context, jira, file, { link: jira.linkTo(key), from });
    return "bytes" in content
      ? { ...facts, image: content }
      : { ...facts, ...(await readView(context, content, { ...args, pattern, from })) };
  },
  render: (data, args) => [
    paragraph(describeFile(data)),
    "image" in data
      ? paragraph(
          `An image (${data.image.mime_type}) of ${data.image.width} × ${data.image.height} pixels.`,
        )
      : renderText(data, args, readCall(data)),
  ],
  images: (data) => ("image" in data ? [data.image] : []),
  evidence(data, { offset }) {
    if ("image" in data) return {};
    const calls = (data.errors ?? []).slice(0, 1).map(({ line }) =>
      readCall(data)({
        start_line: Math.max(line - LINES_BEFORE_ERROR, 1),
        end_line: line + LINES_AFTER_ERROR,
      }),
    );
    const mentions = cluesIn(data, offset).filter(
      (clue) => clue.kind !== "ticket" || clue.key !== data.issue_key,
    );
    return { mentions, calls };
  },
  found: (data) => ("lines" in data ? data.lines : [data.image]),
});

function readCall({ issue_key, id }: AttachmentFacts): ReadCall {
  return (part) => ({ tool: NAME, arguments: { issue_key, attachment: id, ...part } });
}

function describeFile(data: JiraAttachment): string {
  const { issue_key, id, filename, size, older_ids } = data;
  const packing = "gzip" in data && data.gzip ? " as gzip" : "";
  const file = `${code(filename)} on ${issue_key} (id ${id}, ${formatBytes(size)}${packing}).`;
  return older_ids.length === 0
    ? file
    : `${file} It is the newest with this name; older ids: ${older_ids.join(", ")}.`;
}

/** From about as much text as a result shows, in whole words. */
function cluesIn({ errors = [], lines }: AttachmentText, offset = 0): Clue[] {
  const causes = errors.flatMap(({ cause }) => cause ?? []);
  const all = [...causes, ...[...errors, ...lines].map(({ text }) => text)].join("\n");
  const end = offset + CLUE_CHARACTERS;
  const wordEnd = end >= all.length ? end : all.lastIndexOf(" ", end);
  return findClues(all.slice(offset, Math.max(wordEnd, offset)));
}
