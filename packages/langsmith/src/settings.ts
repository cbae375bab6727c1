import type { Given, Settings, SettingValues } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import { embeddingsSettings } from "@faultline-mcp/traces/internal";
import * as z from "zod";

export const endpointSchema = z.url({ protocol: /^https?$/ });

/** By pattern, so that the keys are found in profiles that are malformed too. */
function keysIn(profiles: string): string[] {
  const fields = profiles.matchAll(/api_?key["']?\s*:\s*["']?((?:\\.|[^"'\\,}])*)/gi);
  // JSON may spell a key with escapes, and a service echoes it without them.
  return [...fields].map(([, key = ""]) => String(parseJson(`"${key}"`) ?? key).trim());
}

export const langSmithSettings = {
  langsmithApiKey: {
    description: "LangSmith API key.",
    schema: z.string().optional(),
    env: ["LANGSMITH_API_KEY", "LANGCHAIN_API_KEY"],
    placeholder: "KEY",
    secret: true,
  },
  langsmithEndpoint: {
    description: "LangSmith API of your region or self-hosted server.",
    schema: endpointSchema.default("https://api.smith.langchain.com"),
    env: ["LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT"],
    placeholder: "URL",
  },
  langsmithProject: {
    description: "LangSmith project for calls that name none.",
    schema: z.string().optional(),
    env: ["LANGSMITH_PROJECT", "LANGCHAIN_PROJECT"],
    placeholder: "NAME",
  },
  langsmithWorkspaceId: {
    description: "LangSmith workspace, for an organization-wide key.",
    schema: z.string().optional(),
    env: ["LANGSMITH_WORKSPACE_ID", "LANGCHAIN_WORKSPACE_ID"],
    placeholder: "ID",
  },
  langsmithProfiles: {
    description: 'Profiles for `environment`: {"prod":{"api_key":"…","project":"…"}}.',
    schema: z.string().optional(),
    env: ["LANGSMITH_PROFILES"],
    placeholder: "JSON",
    secret: true,
    credentials: (given: Given) => given.setting("langsmithProfiles").flatMap(keysIn),
  },
  ...embeddingsSettings,
} satisfies Settings;

export type LangSmithSettings = SettingValues<typeof langSmithSettings>;
