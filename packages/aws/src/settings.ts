import type { Given, ServerHost, Settings, SettingValues } from "@faultline-mcp/core";
import * as z from "zod";
import { CREDENTIAL_VARIABLES, staticKeys } from "./static-keys.ts";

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
