import {
  didYouMean,
  FaultlineError,
  type Given,
  type Settings,
  type SettingValues,
} from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import { embeddingsSettings } from "@faultline-mcp/traces/internal";
import * as z from "zod";

const endpointSchema = z.url({ protocol: /^https?$/ });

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

/** One key at one endpoint, under the name that `environment` selects it by. */
export interface Profile {
  name: string;
  apiKey: string;
  endpoint: string;
  project?: string;
  workspaceId?: string;
}

export const DEFAULT_PROFILE = "default";

const text = z.string().trim().min(1).optional();
const Entry = z.strictObject({
  api_key: text,
  endpoint: endpointSchema.optional(),
  project: text,
  workspace_id: text,
});
const Entries = z.record(z.string().min(1), Entry);

export class Profiles {
  readonly all: readonly Profile[];
  /** Without named profiles, `environment` is only a label. */
  readonly #areNamed: boolean;

  constructor(settings: LangSmithSettings) {
    const named = Object.entries(parseEntries(settings.langsmithProfiles));
    const entries = new Map(settings.langsmithApiKey ? [[DEFAULT_PROFILE, {}], ...named] : named);
    this.all = [...entries].map(([name, entry]) => toProfile(name, entry, settings));
    this.#areNamed = named.length > 0;
    if (this.all.length > 0) return;
    throw notConfigured(
      "langsmith lacks a setting. Set --langsmith-api-key (or LANGSMITH_API_KEY).",
    );
  }

  /** An unknown name is refused, since another profile's runs would pass for its own. */
  select(environment: string | undefined): Profile {
    const name = this.#areNamed ? environment : undefined;
    const only = this.all.length === 1 && name === undefined ? this.all[0] : undefined;
    const profile = only ?? this.all.find((each) => each.name === (name ?? DEFAULT_PROFILE));
    if (profile) return profile;
    const names = this.all.map((each) => each.name);
    const problem =
      name === undefined
        ? "Give environment: no LangSmith profile is the default."
        : `No LangSmith profile is named "${name}".${didYouMean(name, names)}`;
    throw new FaultlineError("invalid_input", `${problem} Profiles: ${names.join(", ")}.`);
  }
}

/** The text holds keys, so an error names the place of a fault and never its value. */
function parseEntries(json: string | undefined): z.output<typeof Entries> {
  const result = Entries.safeParse(json === undefined ? {} : parseJson(json));
  if (result.success) return result.data;
  const [profile, field] = result.error.issues[0]?.path ?? [];
  const where = field === undefined ? "" : `${String(field)} of `;
  const problem =
    profile === undefined ? "is not a JSON object" : `has a fault in ${where}"${String(profile)}"`;
  throw notConfigured(
    `--langsmith-profiles (or LANGSMITH_PROFILES) ${problem}. Write it as ` +
      `{"prod":{"project":"shop"}}, with the fields ${Object.keys(Entry.shape).join(", ")}.`,
  );
}

function toProfile(
  name: string,
  entry: z.output<typeof Entry>,
  settings: LangSmithSettings,
): Profile {
  const endpoint = entry.endpoint ?? settings.langsmithEndpoint;
  // The default key goes to its own host alone.
  const sharesKey = entry.api_key === undefined && endpoint === settings.langsmithEndpoint;
  const apiKey = sharesKey ? settings.langsmithApiKey : entry.api_key;
  if (!apiKey) throw notConfigured(`The LangSmith profile "${name}" needs an api_key of its own.`);
  return {
    name,
    apiKey,
    endpoint,
    project: entry.project ?? (name === DEFAULT_PROFILE ? settings.langsmithProject : undefined),
    workspaceId: entry.workspace_id ?? (sharesKey ? settings.langsmithWorkspaceId : undefined),
  };
}

function notConfigured(message: string): FaultlineError {
  return new FaultlineError("not_configured", message);
}
