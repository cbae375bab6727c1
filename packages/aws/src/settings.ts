import { readFileSync, statSync } from "node:fs";
import type { Given, ServerHost, Settings, SettingValues } from "@faultline-mcp/core";
import { expandHome } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { listProfiles } from "./profiles.ts";

/** Emulators take keys such as "test", and masking those would shred the results. */
const SHORTEST_REAL_SECRET = 16;

const SECRET_VARIABLES = [
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "AWS_SECURITY_TOKEN",
  "AWS_CONTAINER_AUTHORIZATION_TOKEN",
];

/** A key's id is no secret, but an SDK that finds one without its secret refuses to work. */
const CREDENTIAL_VARIABLES = ["AWS_ACCESS_KEY_ID", ...SECRET_VARIABLES];

/** Where the SDK finds its files, its endpoints, and credentials other than keys. */
const SDK_VARIABLE =
  /^AWS_(?:\w+_FILE|ENDPOINT_URL\w*|USE_\w+_ENDPOINT|ROLE_\w+|CONTAINER_\w+|EC2_METADATA_\w+)$/;

const SHARED_FILES = {
  AWS_SHARED_CREDENTIALS_FILE: "~/.aws/credentials",
  AWS_CONFIG_FILE: "~/.aws/config",
};

/** In any profile, and in a line that is commented out: such a key may still work. */
const SECRET_LINE =
  /\baws_(?:secret_access_key|session_token|security_token)[ \t]*[=:][ \t]*["']?([^\s"']+)/gi;

/** The secrets in the environment and the shared files, found without loading the SDK. */
function staticKeys(given: Given): string[] {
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

export const awsSettings = {
  awsRegion: {
    description: "The AWS region. Without it, the profile's own.",
    schema: z.string().optional(),
    env: ["AWS_REGION", "AWS_DEFAULT_REGION"],
    placeholder: "REGION",
  },
  awsProfile: {
    description: "The AWS profile. Without it, the default credentials.",
    schema: z.string().optional(),
    env: ["AWS_PROFILE"],
    placeholder: "NAME",
    credentialEnv: CREDENTIAL_VARIABLES,
    sdkEnv: SDK_VARIABLE,
    choices: () => listProfiles(),
    credentials: (given: Given) => staticKeys(given),
  },
  awsProfiles: {
    description:
      "The profiles that a call may choose besides the default one. Without it: any, but none over HTTP.",
    schema: z.array(z.string()).min(1).optional(),
    env: ["FAULTLINE_AWS_PROFILES"],
    placeholder: "A,B",
  },
} satisfies Settings;

export type AwsSettings = SettingValues<typeof awsSettings>;

export type AwsHost = Pick<ServerHost, "addSecret" | "isShared">;

/** The arguments that every AWS tool takes. */
export const targetInput = {
  region: z.string().optional(),
  profile: z.string().optional(),
};
