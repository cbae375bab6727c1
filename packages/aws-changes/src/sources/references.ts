import { isRecord } from "@faultline-mcp/core/internal";
import { type Resource, resourceOfArn } from "../resource.ts";

/** Tells whether settings name a resource. Their values may be secret, so they stay in here. */
export function referencesIn(settings: unknown): (other: Resource) => boolean {
  const names = new Set(textsIn(settings).map((text) => bare(nameIn(text))));
  return ({ name }) => names.has(bare(name));
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return isRecord(value) || Array.isArray(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** ECS puts a JSON key and a version after a secret's ARN. */
function nameIn(text: string): string {
  return resourceOfArn(text.split(":", 7).join(":"))?.name ?? text;
}

/** A parameter's ARN does not show whether its name starts with a slash. */
function bare(name: string): string {
  return name.replace(/^\//, "");
}
