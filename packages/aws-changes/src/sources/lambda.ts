import {
  type LambdaAlias,
  type LambdaVersion,
  lambdaService,
  listAliases,
  listVersions,
  readLatestVersion,
} from "@faultline-mcp/aws/internal";
import { arnIn } from "@faultline-mcp/clues";
import { attempt } from "@faultline-mcp/core";
import { isRecord, toError } from "@faultline-mcp/core/internal";
import { type Change, commitIn } from "../change.ts";
import { type Resource, resourceOfArn } from "../resource.ts";
import { referencesIn } from "./references.ts";
import type { History, Search } from "./source.ts";

/** The fields of a configuration that bear on how it runs, and what we call them. */
const SETTINGS = {
  CodeSha256: "code",
  Runtime: "runtime",
  Handler: "handler",
  MemorySize: "memory",
  Timeout: "timeout",
  Role: "role",
  Layers: "layers",
  Architectures: "architecture",
  EphemeralStorage: "storage",
  VpcConfig: "vpc",
  DeadLetterConfig: "deadLetter",
  FileSystemConfigs: "fileSystems",
  KMSKeyArn: "kmsKey",
  LoggingConfig: "logging",
  TracingConfig: "tracing",
  Environment: "environment",
};
const CODE_HASH_CHARS = 8;

export async function readFunction(
  { aws, call, target }: Search,
  asked: Resource,
): Promise<History[]> {
  const lambda = await aws.clientFor(lambdaService, call, target, [asked]);
  const place = { region: lambda.target.region, account: asked.account };
  const name = arnIn(place, "lambda", `function:${asked.name}`) ?? asked.name;
  const [listed, aliases] = await Promise.all([
    attempt(() => listVersions(lambda, call, name)),
    attempt(() => listAliases(lambda, call, name)),
  ]);
  if (!listed.ok && listed.failure.kind !== "denied") throw toError(listed.failure);
  // A policy that allows no list of versions may still show the last edit, and the role.
  const versions = listed.ok ? listed.value : [await readLatestVersion(lambda, call, name)];
  const arn = versions[0]?.FunctionArn.replace(/(:function:[^:]+):.*/, "$1");
  const resource = resourceOfArn(arn ?? "") ?? { ...asked, service: "lambda" };
  const aliased = new Set(aliases.ok ? aliases.value.map((alias) => alias.FunctionVersion) : []);
  const inUse = versions.filter(({ Version }) => Version === "$LATEST" || aliased.has(Version));
  return [
    {
      resource,
      changes: versions.flatMap((version, at) => toChange(resource, version, versions[at - 1])),
      roles: inUse.flatMap(({ Role }) => Role ?? []),
      invokedAs: [name, ...(aliases.ok ? aliases.value.map(({ Name }) => `${name}:${Name}`) : [])],
      refersTo: referencesIn(inUse.map(({ Environment }) => Environment)),
      ...(aliases.ok
        ? { aliases: aliases.value.map(describeAlias) }
        : { failure: aliases.failure }),
      ...(!listed.ok && { failure: listed.failure }),
    },
  ];
}

function toChange(resource: Resource, version: LambdaVersion, before?: LambdaVersion): Change[] {
  const { Version: number, LastModified: time, Description } = version;
  const difference = before ? compare(before, version) : [];
  const isLatest = number === "$LATEST";
  // Publishing copies $LATEST, so that edit is already listed as a version.
  if (isLatest && before && difference.length === 0 && time <= before.LastModified) return [];
  const name = isLatest ? "$LATEST edited" : `version ${number}`;
  const action = before ? `${name} (against version ${before.Version})` : name;
  // A description that was left as it was says nothing of new code.
  const commit = Description === before?.Description ? undefined : commitIn(Description);
  return [{ source: "lambda", time, action, resource, difference, commit, version: number }];
}

function compare(older: LambdaVersion, newer: LambdaVersion): string[] {
  const [before, after] = [settingsOf(older), settingsOf(newer)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((setting) => {
    const [from, to] = [before.get(setting), after.get(setting)];
    if (from === to) return [];
    if (!setting.startsWith("environment"))
      return `${setting}: ${from ?? "none"} -> ${to ?? "none"}`;
    const change = from === undefined ? "added" : to === undefined ? "removed" : "changed";
    return `${setting.replace(".Variables", "")}: ${change} (value masked)`;
  });
}

function settingsOf(version: LambdaVersion): Map<string, string> {
  const settings = new Map<string, string>();
  const add = (path: string, value: unknown): void => {
    if (isRecord(value))
      for (const [key, field] of Object.entries(value)) add(`${path}.${key}`, field);
    else if (Array.isArray(value)) {
      const items = value.map((item) => (isRecord(item) ? item.Arn : item));
      if (items.length > 0) settings.set(path, items.join(", "));
    } else if (value !== undefined && value !== null) {
      settings.set(path, String(value).slice(0, path === "code" ? CODE_HASH_CHARS : undefined));
    }
  };
  for (const [field, name] of Object.entries(SETTINGS)) add(name, version[field]);
  return settings;
}

function describeAlias({ Name, FunctionVersion, RoutingConfig }: LambdaAlias): string {
  const shares = Object.entries(RoutingConfig?.AdditionalVersionWeights ?? {}).map(
    ([version, weight]) => ` (${Math.round(weight * 1000) / 10}% to ${version})`,
  );
  return `${Name} -> ${FunctionVersion}${shares.join("")}`;
}
