import { isRecord } from "@faultline-mcp/core/internal";
import type { TaskDefinition } from "./definition.ts";

/** Lists in any order, whose entries are known by their names. */
const NAMED_LISTS = new Set(["environment", "secrets", "secretOptions", "volumes"]);
/** Free-form maps, where people put passwords under any name. */
const PRIVATE_MAPS = new Set(["environment", "dockerLabels", "labels", "driverOpts", "options"]);

/** One value of a task definition. A container's settings start with its name. */
export interface EcsSetting {
  setting: string;
  value: string;
}

/** A value in clear text, for comparing. `isPrivate` ones must not leave this file. */
interface RawSetting {
  path: string[];
  value: string;
  isPrivate: boolean;
}

const MASKED = "[masked:value]";

/** These say which revision this is, or are derived from the rest. */
const NOT_SETTINGS = new Set([
  "taskDefinitionArn",
  "family",
  "revision",
  "status",
  "registeredAt",
  "registeredBy",
  "deregisteredAt",
  "deleteRequestedAt",
  "requiresAttributes",
  "compatibilities",
  "containerDefinitions",
]);

const PLAIN_LOG_OPTION =
  /^(?:awslogs-.*|mode|max-.*|Name|region|log_(?:group|stream)_.*|auto_create_group|config-file-.*|enable-ecs-log-metadata)$/;

/** Every value under its dotted path: the containers' first, each starting with its image. */
function rawSettings(definition: TaskDefinition): Map<string, RawSetting> {
  const containers = definition.containerDefinitions.flatMap(({ name, image, ...rest }) =>
    flatten({ image, ...rest }, []).map((raw) => ({ ...raw, path: [name, ...raw.path] })),
  );
  const own = Object.entries(definition).filter(([key]) => !NOT_SETTINGS.has(key));
  const all = [...containers, ...flatten(Object.fromEntries(own), [])];
  return new Map(all.map((raw) => [raw.path.join("."), raw]));
}

function flatten(value: unknown, path: string[]): RawSetting[] {
  if (value === undefined || value === null) return [];
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, field]) => flatten(field, [...path, key]));
  }
  if (!Array.isArray(value)) return [{ path, value: String(value), isPrivate: isPrivate(path) }];
  if (NAMED_LISTS.has(path.at(-1) ?? "")) {
    return value
      .filter(isRecord)
      .flatMap(({ name, ...entry }) =>
        flatten(path.at(-1) === "volumes" ? entry : (entry.valueFrom ?? entry.value ?? ""), [
          ...path,
          String(name),
        ]),
      );
  }
  if (value.length === 0) return [];
  // The order of a command's words matters, and that of ports or mounts does not.
  const entries = value.map((entry) => JSON.stringify(entry));
  return flatten(`[${(value.some(isRecord) ? entries.sort() : entries).join(",")}]`, path);
}

function isPrivate(path: string[]): boolean {
  const [map = "", key = ""] = path.slice(-2);
  return PRIVATE_MAPS.has(map) && !(map === "options" && PLAIN_LOG_OPTION.test(key));
}

/** The settings as they may be shown. The private values of one map fold into a list of names. */
export function maskedSettings(definition: TaskDefinition): EcsSetting[] {
  const shown = new Map<string, string>();
  for (const [setting, { path, value, isPrivate }] of rawSettings(definition)) {
    const map = path.slice(0, -1).join(".");
    if (isPrivate)
      shown.set(map, `${shown.get(map)?.concat(",") ?? `${MASKED} for`} ${path.at(-1)}`);
    else shown.set(setting, value);
  }
  return [...shown].map(([setting, value]) => ({ setting, value }));
}

export interface EcsChange {
  setting: string;
  change: "added" | "removed" | "changed";
  before?: string;
  after?: string;
}

/** Images first. Private values are compared in clear text, and reported only as masks. */
export function findChanges(older: TaskDefinition, newer: TaskDefinition): EcsChange[] {
  const [before, after] = [rawSettings(older), rawSettings(newer)];
  const isImage = (setting: string): number => Number(setting.endsWith(".image"));
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((setting) => before.get(setting)?.value !== after.get(setting)?.value)
    .sort((a, b) => isImage(b) - isImage(a))
    .map((setting) => toChange(setting, before.get(setting), after.get(setting)));
}

function toChange(setting: string, before?: RawSetting, after?: RawSetting): EcsChange {
  const shown = ({ value, isPrivate }: RawSetting): string => (isPrivate ? MASKED : value);
  const ifKept = before ? "changed" : "added";
  return {
    setting,
    change: after ? ifKept : "removed",
    before: before && shown(before),
    after: after && shown(after),
  };
}

export function describeChange({ setting, change, before, after }: EcsChange): string {
  const value = after ?? before;
  if (value === MASKED) return `${setting}: ${change} (value masked)`;
  return change === "changed"
    ? `${setting}: ${before} -> ${after}`
    : `${setting}: ${change} ${value}`;
}

/** `web:6` for `web:7`. A first revision has none. */
export function previousRevision(name: string): string | undefined {
  const [family, revision] = name.split(":");
  return Number(revision) > 1 ? `${family}:${Number(revision) - 1}` : undefined;
}
