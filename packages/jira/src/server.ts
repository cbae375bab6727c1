import { defineServer } from "@faultline-mcp/core";
import { Jira } from "./service.ts";
import { jiraSettings } from "./settings.ts";
import { getJiraTicket } from "./tools/get-jira-ticket.ts";
import { getJiraTicketActivity } from "./tools/get-jira-ticket-activity.ts";
import { readJiraAttachment } from "./tools/read-jira-attachment.ts";
import { searchJiraTickets } from "./tools/search-jira-tickets.ts";

const DEPLOYMENTS = {
  cloud: "Cloud",
  "cloud-scoped": "Cloud, with a scoped token",
  "data-center": "Data Center",
};

export const jiraServer = defineServer({
  name: "jira",
  instructions:
    "To learn whether anyone has seen an error, paste it into search_jira_tickets; " +
    "get_jira_ticket, given a key or link, shows what they found.",
  settings: jiraSettings,
  requires: ["jiraHost", "jiraToken"],
  tools: [searchJiraTickets, getJiraTicket, getJiraTicketActivity, readJiraAttachment],
  startWith: ["search_jira_tickets", "get_jira_ticket"],
  connect: (settings, host) => new Jira(settings, host),
  async check(context) {
    const { api, site } = context.service;
    const { displayName, name } = await api.myself(context);
    const deployment = DEPLOYMENTS[await api.deployment(context)];
    return `Reached ${site} (${deployment}) as ${displayName ?? name ?? "an unnamed user"}.`;
  },
});
