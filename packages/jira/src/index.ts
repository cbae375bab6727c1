import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { jiraServer } from "./server.ts";

export type { JiraActivityEntry, JiraChange, JiraComment } from "./activity/entries.ts";
export type { JiraActivity, JiraActivityText } from "./activity/timeline.ts";
export type {
  JiraAttachmentDetails,
  JiraCustomField,
  JiraLinkedTicket,
  JiraRelatedTicket,
  JiraTicket,
  JiraTicketField,
} from "./ticket/model.ts";
export type { JiraSearchRow } from "./ticket/row.ts";
export type { JiraAttachment } from "./tools/read-jira-attachment.ts";
export type { JiraTicketSearch } from "./tools/search-jira-tickets.ts";
export { jiraServer };

export function createJira(
  options?: LibraryOptions<typeof jiraServer>,
): Library<typeof jiraServer> {
  return createLibrary(jiraServer, options);
}
