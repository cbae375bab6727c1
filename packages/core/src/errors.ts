export type ErrorKind =
  | "invalid_input"
  | "not_configured"
  | "authentication"
  | "denied"
  | "not_found"
  | "rate_limited"
  | "timeout"
  | "upstream"
  | "internal";

/** An error as plain data, for a result that reports a part which failed. */
export interface Failure {
  kind: ErrorKind;
  message: string;
}

export interface FaultlineErrorOptions {
  cause?: unknown;
  /** Set when another try may succeed. `afterMs` is the wait that the service asked for. */
  retry?: { afterMs?: number };
  /** The HTTP status that the service answered with. */
  status?: number;
}

/** A failure that we expect. Its message says what happened, where, and what to do. */
export class FaultlineError extends Error {
  override readonly name = "FaultlineError";
  readonly kind: ErrorKind;
  readonly retry: FaultlineErrorOptions["retry"];
  readonly status: number | undefined;

  constructor(
    kind: ErrorKind,
    message: string,
    { retry, status, ...options }: FaultlineErrorOptions = {},
  ) {
    super(message, options);
    this.kind = kind;
    this.retry = retry;
    this.status = status;
  }
}

export function isErrorOfKind(error: unknown, ...kinds: ErrorKind[]): error is FaultlineError {
  return error instanceof FaultlineError && kinds.includes(error.kind);
}

export function hasStatus(error: unknown, ...statuses: number[]): error is FaultlineError {
  return error instanceof FaultlineError && statuses.some((status) => status === error.status);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FaultlineError) return { kind: error.kind, message: error.message };
  return {
    kind: "internal",
    message: `${messageOf(error)}. This is a bug in Faultline, not in the call; please report it.`,
  };
}

/** For a part that failed and left nothing to show, so that its failure is the call's. */
export function toError({ kind, message }: Failure): FaultlineError {
  return new FaultlineError(kind, message);
}

export function describeKind(kind: ErrorKind): string {
  return kind.replace("_", " ");
}

export type Attempt<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

/**
 * Runs a part of a call that may fail without failing the rest, a timeout included.
 * Cancellation and bugs still throw.
 */
export async function attempt<Value>(work: () => Promise<Value>): Promise<Attempt<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (!(error instanceof FaultlineError)) throw error;
    return { ok: false, failure: toFailure(error) };
  }
}
