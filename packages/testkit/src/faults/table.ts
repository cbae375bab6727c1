import type { ErrorKind } from "@faultline-mcp/core";
import type { Fault, StandInReply } from "../stand-in.ts";

export interface FaultRow {
  name: string;
  /** `leakedSecrets` holds the credentials, as a careless service would send them back. */
  reply(leakedSecrets: string, real: StandInReply): Fault;
  /** The right kinds of error. With none, the call must succeed as if nothing had happened. */
  kinds: ErrorKind[];
  /** What the error or the label must say. */
  says?: RegExp;
  /** How many requests get it. All, by default. */
  times?: number;
  /** Sent by AWS alone, by the other services alone, or in place of JSON alone. */
  only?: "aws" | "rest" | "json";
  /** Also tried on each operation alone, where a fallback could hide it. */
  eachOperation?: true;
  /** Could be taken for a sign of which API a server has, so each variant gets it. */
  eachVariant?: true;
}

const AN_HOUR = { "retry-after": "3600" };
const ITS_END = /wait of 1 ?h.*until \d{4}-/;

export const OVER_THE_LIMIT = 64 * 1024 * 1024 + 1;

function status(code: number, headers?: StandInReply["headers"]): FaultRow["reply"] {
  return (leakedSecrets) => ({
    status: code,
    headers,
    json: { message: `Refused ${leakedSecrets}` },
  });
}

function awsError(name: string, code = 400, headers?: StandInReply["headers"]): FaultRow["reply"] {
  return (leakedSecrets, real) => {
    const message = `Refused ${leakedSecrets}`;
    if (real.headers?.["content-type"] !== "text/xml") {
      return { status: code, headers, json: { __type: name, message } };
    }
    const body = `<ErrorResponse><Error><Code>${name}</Code><Message>${message}</Message></Error></ErrorResponse>`;
    return { status: code, headers: { ...real.headers, ...headers }, body };
  };
}

const REST: FaultRow[] = [
  { name: "401", reply: status(401), kinds: ["authentication"], eachVariant: true },
  { name: "403", reply: status(403), kinds: ["denied"], eachOperation: true },
  // Where every route is missing, the address is wrong.
  {
    name: "404",
    reply: status(404),
    kinds: ["not_found", "not_configured"],
    eachOperation: true,
    eachVariant: true,
  },
  {
    name: "429 with a short wait",
    reply: status(429, { "retry-after": "0.1" }),
    kinds: [],
    times: 1,
  },
  {
    name: "429 with a long wait",
    reply: status(429, AN_HOUR),
    kinds: ["rate_limited"],
    says: ITS_END,
  },
  { name: "500", reply: status(500), kinds: ["upstream"] },
];

const AWS: FaultRow[] = [
  { name: "an expired token", reply: awsError("ExpiredTokenException"), kinds: ["authentication"] },
  {
    name: "access denied",
    reply: awsError("AccessDeniedException"),
    kinds: ["denied"],
    eachOperation: true,
  },
  {
    name: "a missing resource",
    reply: awsError("ResourceNotFoundException"),
    kinds: ["not_found"],
  },
  { name: "brief throttling", reply: awsError("ThrottlingException"), kinds: [], times: 1 },
  {
    name: "throttling with a long wait",
    reply: awsError("ThrottlingException", 400, AN_HOUR),
    kinds: ["rate_limited"],
    says: ITS_END,
  },
  { name: "an internal failure", reply: awsError("InternalFailure", 500), kinds: ["upstream"] },
  {
    name: "an unknown operation",
    reply: awsError("UnknownOperationException"),
    kinds: ["upstream"],
  },
  // Without one of AWS's names, a status says nothing about the credentials or what exists.
  ...[401, 403, 404].map(
    (code): FaultRow => ({ name: `a proxy's ${code}`, reply: status(code), kinds: ["upstream"] }),
  ),
  { name: "a proxy's 429", reply: status(429, AN_HOUR), kinds: ["rate_limited"], says: ITS_END },
];

const BROKEN: FaultRow[] = [
  { name: "a reset connection", reply: () => "reset", kinds: ["upstream"] },
  {
    name: "a web page with status 200",
    reply: (leakedSecrets) => ({
      headers: { "content-type": "text/html" },
      body: `<!doctype html><p>${leakedSecrets}`,
    }),
    // It may well be a login page.
    kinds: ["upstream", "authentication"],
    eachVariant: true,
  },
  {
    name: "cut JSON",
    reply: (_echo, { json }) => ({ body: JSON.stringify(json).slice(0, -1) }),
    kinds: ["upstream"],
    only: "json",
  },
  {
    name: "a reply without fields",
    reply: () => ({ json: {} }),
    kinds: ["upstream"],
    only: "json",
    eachVariant: true,
  },
  {
    name: "a body declared too large",
    reply: () => ({ headers: { "content-length": String(OVER_THE_LIMIT) }, body: "{" }),
    kinds: ["upstream"],
    says: /64 MB/,
    only: "json",
  },
];

export const FAULTS: FaultRow[] = [
  ...REST.map((row): FaultRow => ({ ...row, only: "rest" })),
  ...AWS.map((row): FaultRow => ({ ...row, only: "aws" })),
  ...BROKEN,
];
