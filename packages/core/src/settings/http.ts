import * as z from "zod";
import type { Settings, SettingValues } from "./setting.ts";

/** How a bin serves over HTTP. */
export const httpSettings = {
  http: {
    description:
      "Serve MCP over HTTP instead of stdio, on port 3000 or this one. 0 picks a free one.",
    schema: z.int().min(0).max(65_535).optional(),
    placeholder: "[PORT]",
    whenBare: "3000",
  },
  host: {
    description: "The address that --http listens on.",
    // An IPv6 address may come in the brackets that it has in a URL.
    schema: z
      .string()
      .overwrite((host) => host.replace(/^\[(.+)\]$/, "$1"))
      .default("127.0.0.1"),
    env: ["FAULTLINE_HOST"],
    placeholder: "ADDRESS",
  },
  httpToken: {
    description:
      "The bearer token that HTTP callers must send, of 16 characters or more. Without it, one is made and printed.",
    // What a header can carry as one word.
    schema: z
      .string()
      .regex(/^[!-~]+$/)
      .optional(),
    env: ["FAULTLINE_HTTP_TOKEN"],
    placeholder: "TOKEN",
    secret: true,
  },
  noHttpToken: {
    description:
      "Let every user of this machine call without a token. Only on loopback, without pdb.",
    schema: z.boolean().default(false),
  },
  allowedHosts: {
    description: "The names that HTTP callers reach this server by.",
    schema: z
      .array(
        z
          .string()
          .regex(/^(?:[\w.-]+|\[[\da-f:]+\])$/i, "give host names, without scheme, port or *"),
      )
      .min(1)
      .optional(),
    env: ["FAULTLINE_ALLOWED_HOSTS"],
    placeholder: "A,B",
  },
  maxConcurrentCalls: {
    description: "The most tool calls that --http runs at once. Further ones are refused.",
    schema: z.int().min(1).max(100_000).default(64),
    env: ["FAULTLINE_MAX_CONCURRENT_CALLS"],
    placeholder: "COUNT",
  },
} satisfies Settings;

export type HttpSettings = SettingValues<typeof httpSettings>;
