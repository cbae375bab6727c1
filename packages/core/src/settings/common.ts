import * as z from "zod";
import type { Settings, SettingValues } from "./setting.ts";

export const DEFAULT_OUTPUT_CHARS = 16_000;

/** The settings of every bin and library. */
export const commonSettings = {
  timeout: {
    description: "The deadline of each call, retries included.",
    schema: z.number().min(0.1).max(3600).default(45),
    env: ["FAULTLINE_TIMEOUT"],
    placeholder: "SECONDS",
  },
  maxOutputChars: {
    description: "The longest result. What is cut comes with the call that fetches it.",
    schema: z.int().min(500).max(5_000_000).default(DEFAULT_OUTPUT_CHARS),
    env: ["FAULTLINE_MAX_OUTPUT_CHARS"],
    placeholder: "COUNT",
  },
  output: {
    description: "Answer in Markdown text, or with the tool's data as JSON.",
    schema: z.enum(["text", "json"]).default("text"),
    env: ["FAULTLINE_OUTPUT"],
    placeholder: "text|json",
  },
  redact: {
    description: "Show secret-shaped values in results. Configured credentials stay masked.",
    schema: z.boolean().default(true),
  },
  readOnly: {
    description: "Hide the tools that write files or run code.",
    schema: z.boolean().default(false),
    env: ["FAULTLINE_READ_ONLY"],
  },
  shared: {
    description:
      "Callers are other people, so keep them from each other and from this machine's other accounts. --http implies it.",
    schema: z.boolean().default(false),
    env: ["FAULTLINE_SHARED"],
  },
  debug: {
    description: "Write each call and upstream request to a log. The logs command shows it.",
    schema: z.boolean().default(false),
    env: ["FAULTLINE_DEBUG"],
  },
  debugDir: {
    description: "The folder of the call logs.",
    schema: z.string().default(".faultline/debug"),
    env: ["FAULTLINE_DEBUG_DIR"],
    placeholder: "FOLDER",
  },
} satisfies Settings;

/** What the umbrella takes besides. */
export const selectionSettings = {
  servers: {
    description: "Turn on these servers and no others, whatever is configured.",
    schema: z.array(z.string()).min(1).optional(),
    env: ["FAULTLINE_SERVERS"],
    placeholder: "A,B",
  },
  tools: {
    description: "Offer these tools and no others.",
    schema: z.array(z.string()).min(1).optional(),
    env: ["FAULTLINE_TOOLS"],
    placeholder: "A,B",
  },
  toolset: {
    description:
      "With over 30 tools on, list those to start with and a way to find the rest, or list them all.",
    schema: z.enum(["short", "all"]).default("short"),
    env: ["FAULTLINE_TOOLSET"],
    placeholder: "short|all",
  },
} satisfies Settings;

export type CommonSettings = SettingValues<typeof commonSettings>;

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
      "Let every user of this machine call without a token. Only on loopback, with no tool that runs code.",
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
