import { type Call, FaultlineError, type HttpResponse } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import type { Connection } from "./connection.ts";
import { callEndpoint, type Request } from "./jira-js.ts";
import { isWebPage, loginPage } from "./refusals.ts";
import type { Attachment, Download, FilePart } from "./wire.ts";

/** For an attachment of a ticket that was just read, which shows that the credentials are good. */
export async function download(
  call: Call,
  connection: Connection,
  file: Attachment,
  { from, firstBytes }: FilePart,
): Promise<Download> {
  const { id, filename } = file;
  const range = from > 0 && { range: `bytes=${from}-` };
  const headers = { accept: "*/*", "accept-encoding": "identity", ...range };
  const options = { path: { id, filename }, headers, firstBytes, mayLeaveOrigin: true };
  const request = connection.isCloud
    ? await cloudRequest()
    : { operation: "GET /secure/attachment/:id/:filename" };
  try {
    const { status, body, rest } = await readFile(call, connection, file, {
      ...request,
      ...options,
    });
    return { start: status === 206 ? from : 0, head: body, rest };
  } catch (error) {
    if (!isErrorOfKind(error, "authentication") || error.status !== undefined) throw error;
    throw new FaultlineError(
      "authentication",
      `${connection.source} accepts the token for the ticket, but sent the download to a login page. ` +
        "A new token will not help: single sign-on or a proxy guards attachments. " +
        "Open the file in a browser, or ask an administrator to let tokens download.",
    );
  }
}

/** The request as jira.js would send it. */
function cloudRequest(): Promise<Request> {
  return new Promise((resolve, reject) => {
    callEndpoint(
      (jira, client) => jira.getAttachmentContent(client, { id: ":id", redirect: false }),
      async (request) => resolve(request),
    ).catch(reject);
  });
}

/** From the usual address, or else from the one in the ticket, if that is on Jira's own origin. */
async function readFile(
  call: Call,
  connection: Connection,
  file: Attachment,
  request: Request,
): Promise<HttpResponse> {
  const reply = await connection.send(call, request).catch((error: unknown) => {
    if (!file.content || !isErrorOfKind(error, "not_found")) throw error;
    return connection.send(call, { ...request, statedUrl: file.content });
  });
  const isOfferedAsFile = "content-disposition" in reply.headers || file.mimeType?.includes("html");
  const isPage = reply.headers["content-type"]?.includes("html") && isWebPage(reply);
  if (isPage && !isOfferedAsFile) throw loginPage(connection.source);
  return reply;
}
