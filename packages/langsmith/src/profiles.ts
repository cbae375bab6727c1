import { didYouMean, FaultlineError } from "@faultline-mcp/core";
import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { endpointSchema, type LangSmithSettings } from "./settings.ts";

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
  const place = field === undefined ? "" : `${String(field)} of `;
  const problem =
    profile === undefined ? "is not a JSON object" : `has a fault in ${place}"${String(profile)}"`;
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
