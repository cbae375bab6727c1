import type { InvocationScript } from "../../aws/lambda-logs.ts";

export const RUNTIMES = ["python", "node", "java", "dotnet"] as const;
export type Runtime = (typeof RUNTIMES)[number];
export type Line = NonNullable<InvocationScript["lines"]>[number];

export interface Failure {
  type: string;
  message: string;
}

type Types = [python: string, node: string, java: string, dotnet: string];

/** One failure, under the type that each runtime gives it. */
export function inRuntime(runtime: Runtime, types: Types, message: string): Failure {
  return { type: types[RUNTIMES.indexOf(runtime)] ?? "Error", message };
}

export const BAD_VALUE: Types = [
  "ValueError",
  "RangeError",
  "java.lang.IllegalArgumentException",
  "System.ArgumentException",
];

export const BROKEN_CONNECTION: Types = [
  "ConnectionError",
  "Error",
  "java.io.IOException",
  "System.Net.Http.HttpRequestException",
];

/** What each AWS SDK makes of a refusal by DynamoDB. */
export function sdkFailure(runtime: Runtime, code: string, call: string, reason: string): Failure {
  const dotnet = "Amazon.DynamoDBv2.AmazonDynamoDBException";
  const java = "software.amazon.awssdk.services.dynamodb.model.DynamoDbException";
  const message = {
    python: `An error occurred (${code}) when calling the ${call} operation: ${reason}`,
    node: reason,
    java: `${reason} (Service: DynamoDb, Status Code: 400)`,
    dotnet: reason,
  }[runtime];
  return inRuntime(runtime, ["ClientError", code, java, dotnet], message);
}

/** A bug that new code brings: it reads a field that is not there. */
export function missingField(runtime: Runtime, field: string): Failure {
  const message = {
    python: `'${field}'`,
    node: `Cannot read properties of undefined (reading '${field}')`,
    java: `Cannot invoke "String.trim()" because "${field}" is null`,
    dotnet: `The given key '${field}' was not present in the dictionary.`,
  }[runtime];
  const dotnet = "System.Collections.Generic.KeyNotFoundException";
  const types: Types = ["KeyError", "TypeError", "java.lang.NullPointerException", dotnet];
  return inRuntime(runtime, types, message);
}

export function unknownHost(runtime: Runtime, host: string): Failure {
  const message = {
    python: `HTTPSConnectionPool(host='${host}', port=443): Max retries exceeded (Name or service not known)`,
    node: `getaddrinfo ENOTFOUND ${host}`,
    java: `${host}: Name or service not known`,
    dotnet: `Name or service not known (${host}:443)`,
  }[runtime];
  return inRuntime(runtime, BROKEN_CONNECTION, message);
}

const FRAMES: Record<Runtime, string[]> = {
  python: [
    '  File "/var/task/app.py", line 31, in handler',
    "    return process(event)",
    '  File "/var/task/work.py", line 58, in process',
    "    result = step(item)",
  ],
  node: ["    at step (/var/task/work.js:58:19)", "    at handler (/var/task/index.js:31:10)"],
  java: ["\tat com.shop.Work.step(Work.java:58)", "\tat com.shop.Handler.handle(Handler.java:31)"],
  dotnet: [
    "   at Shop.Work.Step(Item item) in /src/Work.cs:line 58",
    "   at Shop.Function.Handle(Request request) in /src/Function.cs:line 31",
  ],
};

/** The lines that the runtime prints for an exception. */
export function stackTrace(runtime: Runtime, { type, message }: Failure): string[] {
  const heading = `${type}: ${message}`;
  return runtime === "python"
    ? ["Traceback (most recent call last):", ...FRAMES.python, heading]
    : [heading, ...FRAMES[runtime]];
}

/** What Lambda's runtime logs when the handler throws. */
export function uncaught(runtime: Runtime, failure: Failure): Line {
  const { type: errorType, message: errorMessage } = failure;
  const stack = stackTrace(runtime, failure);
  if (runtime === "python") return [`[ERROR] ${stack.at(-1)}`, ...stack.slice(0, -1)].join("\r");
  if (runtime === "java") return [`${errorMessage}: ${errorType}`, ...stack].join("\n");
  if (runtime === "dotnet") return ["fail", stack.join("\n")];
  return ["ERROR", `Invoke Error \t${JSON.stringify({ errorType, errorMessage, stack })}`];
}
