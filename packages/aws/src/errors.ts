import {
  code,
  type ErrorKind,
  FaultlineError,
  type HttpResponse,
  jsonOf,
} from "@faultline-mcp/core";
import { messageOf, retryAfterMs, statusError } from "@faultline-mcp/core/internal";
import * as z from "zod";

export interface Attempted {
  /** The service, region and profile. */
  source: string;
  /** The IAM action. */
  action: string;
}

const KINDS_BY_NAME: [RegExp, ErrorKind][] = [
  [/Throttl|TooManyRequests|LimitExceeded/, "rate_limited"],
  [
    /ExpiredToken|UnrecognizedClient|InvalidClientTokenId|Signature|AuthenticationToken/,
    "authentication",
  ],
  [/AccessDenied|NotAuthorized/, "denied"],
  [/UnknownOperation|InvalidAction/, "upstream"],
  [/NotFound|DoesNotExist/, "not_found"],
];

const KMS_REFUSAL = /\bkms:[A-Z]|\bKMS key\b|\bciphertext\b/;

const sdkFailure = z.object({
  $response: z.object({
    statusCode: z.number(),
    headers: z.record(z.string(), z.string()),
    // The SDK changes the class of our Buffer, or puts its text in its place.
    body: z.union([z.instanceof(Uint8Array), z.string()]).transform((body) => Buffer.from(body)),
  }),
  $metadata: z.object({ clockSkewCorrected: z.boolean().optional() }).optional(),
});

/** Turns whatever the SDK threw for a request into one of core's errors. */
export function requestError(error: unknown, { source, action }: Attempted): FaultlineError {
  if (error instanceof FaultlineError) {
    return new FaultlineError(error.kind, `${source}: ${error.message}`, { retry: error.retry });
  }
  const failure = sdkFailure.safeParse(error).data;
  if (!failure || !(error instanceof Error)) {
    return new FaultlineError(
      "not_configured",
      `${source} could not be called: ${code(messageOf(error))}. Check AWS_ENDPOINT_URL and the profile.`,
    );
  }
  const { statusCode: status, headers, body } = failure.$response;
  const kind = KINDS_BY_NAME.find(([name]) => name.test(error.name))?.[1];
  const isFromAws = "$fault" in error && error.name !== "Unknown";
  if (!isFromAws || (!kind && status !== 400)) return unreadable(source, { status, headers, body });

  const said = `${source} answered ${action} with ${error.name}: ${code(error.message)}.`;
  if (kind === "upstream") {
    return new FaultlineError(kind, `${said} Check the region, and AWS_ENDPOINT_URL if it is set.`);
  }
  if (/^Kms/i.test(error.name) || KMS_REFUSAL.test(error.message)) {
    const advice =
      "The data is encrypted with a customer managed KMS key. The key must be enabled, and both IAM and its key policy must allow you kms:Decrypt.";
    if (kind !== "rate_limited") return new FaultlineError("denied", `${said} ${advice}`);
  }
  if (kind === "denied") {
    return new FaultlineError(
      kind,
      `${said} Allow the IAM action ${action}, or use another profile.`,
    );
  }
  if (kind === "rate_limited") {
    const retry = { afterMs: retryAfterMs(headers) };
    return new FaultlineError(kind, `${said} Try again later, or ask for less.`, { retry });
  }
  // The SDK has learnt how far off this machine's clock is, and signs the next try to match.
  const retry = kind === "authentication" && failure.$metadata?.clockSkewCorrected ? {} : undefined;
  return new FaultlineError(kind ?? "invalid_input", said, { retry });
}

/** AWS sends an empty list where it has nothing, so a reply without any field is not "none". */
export function isBlank(reply: unknown): boolean {
  return Object.entries(reply ?? {}).every(
    ([name, value]) => name === "$metadata" || value == null,
  );
}

export function blankReply(source: string, operation: string): FaultlineError {
  return new FaultlineError(
    "upstream",
    `${source} sent an empty reply to ${operation}. Check AWS_ENDPOINT_URL, and whether a proxy is in the way.`,
  );
}

/** After a server error or a broken connection, nobody knows whether the request took effect. */
export function withoutRepeat(error: FaultlineError): FaultlineError {
  if (error.kind !== "upstream" || !error.retry) return error;
  return new FaultlineError(
    error.kind,
    `${error.message} It was not sent again, since it may have started and is billed.`,
  );
}

/** A server error, a proxy's page, or JSON that was cut. */
function unreadable(source: string, reply: HttpResponse): FaultlineError {
  if (reply.status < 300) jsonOf(source, reply);
  const { kind, message, retry } = statusError(source, reply);
  // A 403 or 404 that is not AWS's own says nothing about permissions or what exists.
  return new FaultlineError(kind === "rate_limited" ? kind : "upstream", message, { retry });
}

/** The SSO provider keeps only the text of our transport's error, after the name of its class. */
const TRANSPORT_FAILURE = /FaultlineError: (.*)/;

/** Only what a new login can mend is an authentication error. */
export function credentialsError(error: unknown, source: string): FaultlineError {
  const notFetched = (kind: ErrorKind, why: string): FaultlineError =>
    new FaultlineError(kind, `${source}: no credentials could be fetched. ${why}`);
  if (error instanceof FaultlineError) return notFetched(error.kind, error.message);
  const reason = messageOf(error);
  const [, transportFailure] = TRANSPORT_FAILURE.exec(reason) ?? [];
  if (transportFailure) return notFetched("upstream", transportFailure);
  if (error instanceof Error && error.name === "AccessDenied") {
    return notFetched("denied", `${code(reason)}. Check role_arn and the role's trust policy.`);
  }
  if (reason.includes("multi-factor authentication")) {
    return notFetched(
      "not_configured",
      "The profile has mfa_serial, and a server cannot ask for a code. Sign in from a shell and start the server with that session " +
        "(`aws configure export-credentials --profile NAME --format env`), or use a profile whose credential_process supplies it.",
    );
  }
  if (reason.includes("from any providers")) {
    return new FaultlineError(
      "not_configured",
      `${source}: no AWS credentials were found. Run \`aws configure\` or \`aws configure sso\`, ` +
        "set --aws-profile (or AWS_PROFILE), or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
    );
  }
  return new FaultlineError(
    "authentication",
    `${source}: the credentials failed: ${code(reason)}.`,
  );
}
