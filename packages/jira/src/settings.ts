import type { Given, Settings, SettingValues } from "@faultline-mcp/core";
import { basicCredentials } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { siteOf } from "./client/site.ts";

export const jiraSettings = {
  jiraHost: {
    description: "Your Jira: a host, a URL with its context path, or a link to a ticket or board.",
    schema: z
      .string()
      .refine(siteOf, "must be a host such as acme.atlassian.net, or an http(s) URL")
      .optional(),
    env: ["JIRA_HOST"],
    placeholder: "HOST",
  },
  jiraEmail: {
    description: "E-mail address of the token's owner. On Data Center, only a password needs it.",
    schema: z.string().optional(),
    env: ["JIRA_EMAIL"],
    placeholder: "EMAIL",
  },
  jiraToken: {
    description: "API token (Cloud, classic or scoped) or personal access token (Data Center).",
    schema: z.string().trim().optional(),
    env: ["JIRA_API_TOKEN"],
    placeholder: "TOKEN",
    secret: true,
    credentials: (given: Given) => basicCredentials(given, "jiraEmail", "jiraToken"),
  },
  jiraProject: {
    description: "Key of the Jira project that searches look in, unless they name another.",
    schema: z.string().optional(),
    env: ["JIRA_PROJECT"],
    placeholder: "KEY",
  },
  jiraGatewayUrl: {
    description: "Gateway for scoped tokens. For *.atlassian.net it is https://api.atlassian.com.",
    schema: z.url({ protocol: /^https?$/ }).optional(),
    env: ["JIRA_GATEWAY_URL"],
    placeholder: "URL",
  },
} satisfies Settings;

export type JiraSettings = SettingValues<typeof jiraSettings>;
