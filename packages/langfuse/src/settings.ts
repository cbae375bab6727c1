import type { Given, Settings, SettingValues } from "@faultline-mcp/core";
import { basicCredentials } from "@faultline-mcp/core/internal";
import { embeddingsSettings } from "@faultline-mcp/traces/internal";
import * as z from "zod";

export const langfuseSettings = {
  langfusePublicKey: {
    description: "Public key of a Langfuse project.",
    schema: z.string().optional(),
    env: ["LANGFUSE_PUBLIC_KEY"],
    placeholder: "KEY",
  },
  langfuseSecretKey: {
    description: "Secret key of that Langfuse project.",
    schema: z.string().optional(),
    env: ["LANGFUSE_SECRET_KEY"],
    placeholder: "KEY",
    secret: true,
    credentials: (given: Given) =>
      basicCredentials(given, "langfusePublicKey", "langfuseSecretKey"),
  },
  langfuseBaseUrl: {
    description: "Langfuse of your region, or your self-hosted server.",
    schema: z.url({ protocol: /^https?$/ }).default("https://cloud.langfuse.com"),
    env: ["LANGFUSE_BASE_URL", "LANGFUSE_BASEURL", "LANGFUSE_HOST"],
    placeholder: "URL",
  },
  langfuseApi: {
    description: "Langfuse's API: v2 (Cloud, self-hosted v4), legacy (self-hosted v3) or auto.",
    schema: z.enum(["auto", "v2", "legacy"]).default("auto"),
    env: ["LANGFUSE_API"],
    placeholder: "API",
  },
  ...embeddingsSettings,
} satisfies Settings;

export type LangfuseSettings = SettingValues<typeof langfuseSettings>;
