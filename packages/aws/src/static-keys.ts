import { readFileSync, statSync } from "node:fs";
import type { Given } from "@faultline-mcp/core";
import { expandHome } from "@faultline-mcp/core/internal";

/** Emulators take keys such as "test", and masking those would shred the results. */
const SHORTEST_REAL_SECRET = 16;

const SECRET_VARIABLES = [
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "AWS_SECURITY_TOKEN",
  "AWS_CONTAINER_AUTHORIZATION_TOKEN",
];

/** A key's id is no secret, but an SDK that finds one without its secret refuses to work. */
export const CREDENTIAL_VARIABLES = ["AWS_ACCESS_KEY_ID", ...SECRET_VARIABLES];

const SHARED_FILES = {
  AWS_SHARED_CREDENTIALS_FILE: "~/.aws/credentials",
  AWS_CONFIG_FILE: "~/.aws/config",
};

/** In any profile, and in a line that is commented out: such a key may still work. */
const SECRET_LINE =
  /\baws_(?:secret_access_key|session_token|security_token)[ \t]*[=:][ \t]*["']?([^\s"']+)/gi;

/** The secrets in the environment and the shared files, found without loading the SDK. */
export function staticKeys(given: Given): string[] {
  const inFiles = Object.entries(SHARED_FILES).flatMap(([variable, usualPath]) => {
    const text = readIfFile(given.variable(variable)[0] ?? usualPath);
    return [...text.matchAll(SECRET_LINE)].map(([, secret = ""]) => secret);
  });
  return [...SECRET_VARIABLES.flatMap(given.variable), ...inFiles].filter(isRealSecret);
}

export function isRealSecret(secret: string): boolean {
  return secret.length >= SHORTEST_REAL_SECRET;
}

/** Reading a pipe would block. What we cannot read, the SDK cannot sign with. */
function readIfFile(given: string): string {
  try {
    const path = expandHome(given);
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
