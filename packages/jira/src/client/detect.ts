import { type Call, FaultlineError, HttpClient } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { Connection } from "./connection.ts";
import { isMissingScope } from "./refusals.ts";
import { type Access, isAtlassianHost } from "./site.ts";
import { type User, userSchema } from "./wire.ts";

const ATLASSIAN_GATEWAY = "https://api.atlassian.com";
const SERVER_INFO = "GET /rest/api/2/serverInfo";
const TENANT_INFO = "GET /_edge/tenant_info";

const serverInfoSchema = z.object({ deploymentType: z.string().nullish() });

type Kind = z.output<typeof serverInfoSchema>["deploymentType"];

/** Finds out whether a site is Cloud or Data Center, and which address and credential it accepts. */
export async function detect(call: Call, access: Access): Promise<Connection> {
  const kind = isAtlassianHost(new URL(access.site)) ? "Cloud" : await statedKind(call, access);
  try {
    if (!kind) return await connectToUnknownKind(call, access);
    return await (kind === "Cloud"
      ? connectToCloud(call, access)
      : connectToDataCenter(call, access));
  } catch (error) {
    if (!isErrorOfKind(error, "not_found")) throw error;
    throw new FaultlineError(
      "not_configured",
      `No Jira answers at ${access.site} (404). Check --jira-host, and its context path, such as /jira.`,
    );
  }
}

export function readMyself(call: Call, connection: Connection): Promise<User> {
  return connection.json(call, (jira, client) => jira.getCurrentUser(client), userSchema);
}

function withoutCredentials(site: string): HttpClient {
  return new HttpClient({
    service: "Jira",
    baseUrl: new URL(site),
    headers: {},
    operations: [SERVER_INFO, TENANT_INFO],
    quota: { concurrency: 1 },
  });
}

async function statedKind(call: Call, access: Access): Promise<Kind> {
  try {
    const info = await withoutCredentials(access.site).json(
      call,
      SERVER_INFO,
      {},
      serverInfoSchema,
    );
    return info.deploymentType;
  } catch (error) {
    // A refusal without credentials is normal. An outage is not, and is reported.
    if (!(error instanceof FaultlineError) || isOutage(error)) throw error;
    // Without an e-mail address, only a Data Center can accept the token.
    return isRefused(error) && access.basic ? kindStatedToUser(call, access) : undefined;
  }
}

async function kindStatedToUser(call: Call, access: Access): Promise<Kind> {
  const ask = async (connection: Connection): Promise<Kind> => {
    const info = await connection.json(call, { operation: SERVER_INFO }, serverInfoSchema);
    return info.deploymentType;
  };
  return withTokenOrPassword(access, ask).catch((error: unknown) => {
    if (isErrorOfKind(error, "not_found") || isErrorOfKind(error, "denied")) return undefined;
    throw error;
  });
}

function isRefused(error: unknown): boolean {
  return isErrorOfKind(error, "authentication") || isErrorOfKind(error, "denied");
}

function isOutage({ kind, status = 0, cause }: FaultlineError): boolean {
  return kind === "timeout" || status === 429 || status >= 500 || cause !== undefined;
}

async function connectToCloud(call: Call, { site, basic, gateway }: Access): Promise<Connection> {
  if (!basic) {
    throw new FaultlineError(
      "not_configured",
      `${site} is Jira Cloud, which needs the e-mail address of the token's owner. Set --jira-email (or JIRA_EMAIL).`,
    );
  }
  const gatewayUrl = gateway ?? (isAtlassianHost(new URL(site)) ? ATLASSIAN_GATEWAY : undefined);
  try {
    return await verified(call, new Connection("cloud", site, `Basic ${basic}`));
  } catch (error) {
    if (!gatewayUrl || !isErrorOfKind(error, "authentication")) throw error;
    const schema = z.object({ cloudId: z.string().regex(/^[\w-]+$/) });
    const { cloudId } = await withoutCredentials(site)
      .json(call, TENANT_INFO, {}, schema)
      .catch((failure: unknown) => {
        throw isErrorOfKind(failure, "not_found") ? error : failure;
      });
    const baseUrl = `${gatewayUrl.replace(/(?<!\/)\/+$/, "")}/ex/jira/${cloudId}`;
    return verified(call, new Connection("cloud-scoped", baseUrl, `Basic ${basic}`));
  }
}

function connectToDataCenter(call: Call, access: Access): Promise<Connection> {
  return withTokenOrPassword(access, (connection) => verified(call, connection));
}

/** For a site that does not state its kind: only Cloud gives a user an `accountId`. */
async function connectToUnknownKind(call: Call, access: Access): Promise<Connection> {
  const { connection, user } = await withTokenOrPassword(access, async (connection) => ({
    connection,
    user: await currentUser(call, connection),
  }));
  if (!user || user.name) return connection;
  if (user.accountId) return connectToCloud(call, access);
  throw new FaultlineError(
    "upstream",
    `${connection.source} says neither which kind of Jira it is nor who the user is. Check --jira-host.`,
  );
}

/** The token goes first, because failed passwords lock an account. */
async function withTokenOrPassword<Result>(
  { site, token, basic }: Access,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const asPassword = (): Promise<Result> =>
    use(new Connection("data-center", site, `Basic ${basic}`));
  // A value that no header can carry is a password, not a token.
  if (basic && /[^!-~]/.test(token)) return asPassword();
  try {
    return await use(new Connection("data-center", site, `Bearer ${token}`));
  } catch (error) {
    if (!basic || !isRefused(error)) throw error;
    return asPassword();
  }
}

async function verified(call: Call, connection: Connection): Promise<Connection> {
  await currentUser(call, connection);
  return connection;
}

async function currentUser(call: Call, connection: Connection): Promise<User | undefined> {
  try {
    return await readMyself(call, connection);
  } catch (error) {
    // A token that may not read users is alive, and may still read tickets.
    if (isMissingScope(error)) return undefined;
    throw error;
  }
}
