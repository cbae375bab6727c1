import type { ServerHost } from "@faultline-mcp/core";

/** A shorter value, such as `postgres`, would be masked in every path and message that has it. */
const SHORTEST_CREDENTIAL = 16;

/** The program inherits our environment, and can print a credential from it under any name. */
export function maskInheritedCredentials(host: ServerHost): void {
  const redactor = host.toolbox.redactor();
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (value.length < SHORTEST_CREDENTIAL) continue;
    if (redactor.data({ name, value }).value !== redactor.text(value)) host.addSecret(value);
  }
}
