import type { Call } from "../call/call.ts";
import { withDeadline } from "../call/deadline.ts";
import { describeKind, type ErrorKind, toFailure } from "../errors.ts";
import type { ServerInstance } from "./instance.ts";
import type { Toolbox } from "./toolbox.ts";

export interface ConnectionCheck {
  server: string;
  /** `unavailable` is an optional server that the credentials may not read. */
  status: "ok" | "failed" | "unavailable" | "off";
  /** What was reached, what went wrong and how to fix it, or how to turn the server on. */
  detail: string;
  error_kind?: ErrorKind;
}

export interface ConnectionReport {
  checks: ConnectionCheck[];
}

const CHECK_TIMEOUT_MS = 15_000;

/** Checks every server at once. A slow one fails alone, before the call's own deadline. */
export async function checkConnections(toolbox: Toolbox, call: Call): Promise<ConnectionReport> {
  const instances = toolbox.instances.filter(({ server }) => !server.builtIn);
  return { checks: await Promise.all(instances.map((each) => check(toolbox, each, call))) };
}

async function check(
  toolbox: Toolbox,
  instance: ServerInstance,
  { signal, remainingMs }: Call,
): Promise<ConnectionCheck> {
  const server = instance.server.name;
  if (!toolbox.isExpected(instance)) return { server, status: "off", detail: instance.howToTurnOn };
  const timeoutMs = Math.min(CHECK_TIMEOUT_MS, remainingMs() * 0.9);
  try {
    const detail = await withDeadline({ timeoutMs, signal }, async (call) => {
      const service = await instance.service();
      return instance.server.check?.({ ...call, ...toolbox.masksFor(instance.server), service });
    });
    return { server, status: "ok", detail: detail ?? "Ready." };
  } catch (error) {
    signal.throwIfAborted();
    const { kind, message } = toFailure(error);
    const servers = toolbox.instances.filter((each) => !each.server.builtIn);
    const canDoWithout = kind === "denied" && instance.server.optional && servers.length > 1;
    const status = canDoWithout ? "unavailable" : "failed";
    return { server, status, detail: message, error_kind: kind };
  }
}

export function describeCheck({ server, status, detail, error_kind }: ConnectionCheck): string {
  return `${server}: ${status}${error_kind ? ` (${describeKind(error_kind)})` : ""}. ${detail}`;
}
