import type { Call } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Connection } from "./connection.ts";
import { callEndpoint, type Request } from "./jira-js.ts";
import { isWebPage, loginPage } from "./refusals.ts";
import type { Attachment } from "./wire.ts";

/** An attachment's bytes, up to `firstBytes`. */
export async function download(
  call: Call,
  connection: Connection,
  file: Attachment,
  firstBytes: number,
): Promise<Buffer> {
  const { id, filename, size } = file;
  const range = size > firstBytes && `bytes=0-${firstBytes - 1}`;
  const headers = { accept: "*/*", "accept-encoding": "identity", ...(range && { range }) };
  const options = { path: { id, filename }, headers, firstBytes, mayLeaveOrigin: true };
  const send = (request: Request): Promise<Buffer> =>
    readFile(call, connection, file, { ...request, ...options });

  if (!connection.isCloud) return send({ operation: "GET /secure/attachment/:id/:filename" });
  const bytes = await callEndpoint(
    (jira, client) => jira.getAttachmentContent(client, { id: ":id", redirect: false }),
    send,
  );
  return z.instanceof(Buffer).parse(bytes);
}

/** From the usual address, or else from the one in the ticket, if that is on Jira's own origin. */
async function readFile(
  call: Call,
  connection: Connection,
  file: Attachment,
  request: Request,
): Promise<Buffer> {
  const reply = await connection.send(call, request).catch((error: unknown) => {
    if (!file.content || !isErrorOfKind(error, "not_found")) throw error;
    return connection.send(call, { ...request, statedUrl: file.content });
  });
  const isOfferedAsFile = "content-disposition" in reply.headers || file.mimeType?.includes("html");
  const isPage = reply.headers["content-type"]?.includes("html") && isWebPage(reply);
  if (isPage && !isOfferedAsFile) throw loginPage(connection.source);
  return reply.body;
}
