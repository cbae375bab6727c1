import * as z from "zod";
import { type StandIn, type StandInReply, type StandInRequest, startStandIn } from "../stand-in.ts";

export const ACCOUNT = "123456789012";

/** A refusal under one of AWS's error names. */
export class AwsRefusal extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}

export function refuse(message: string): never {
  throw new AwsRefusal("InvalidParameterException", message);
}

export interface AwsCall {
  operation: string;
  input: Record<string, unknown>;
  region: string;
  accessKeyId: string;
  account: string;
}

/** A key whose id ends in twelve digits is of that account, and any other is of `ACCOUNT`. */
export function accountOfSigner({ headers }: StandInRequest): string {
  return /Credential=[^/]*(\d{12})\//.exec(headers.authorization ?? "")?.[1] ?? ACCOUNT;
}

export interface AwsApi {
  /** Starts the `X-Amz-Target` header, such as `Logs_20140328`. */
  targetPrefix: string;
  iamPrefix: string;
  /** For a service that sends no such header: the operation that each path stands for. */
  paths?: Record<string, string>;
  operations: Record<string, (call: AwsCall) => object>;
}

interface RefusalScope {
  times?: number;
  when?(call: AwsCall): boolean;
}

export interface AwsStandIn extends StandIn {
  calls(operation?: string): AwsCall[];
  /** From now on, requests signed with this key get ExpiredTokenException. */
  expire(accessKeyId: string): void;
  deny(operation: string, scope?: RefusalScope): void;
  throttle(scope?: RefusalScope): void;
}

/** An operation whose input is checked first. Use a strict schema, so that a misspelt field fails. */
export function operation<Input>(
  schema: z.ZodType<Input>,
  answer: (input: Input, call: AwsCall) => object,
): (call: AwsCall) => object {
  return (call) => {
    const { data, error } = schema.safeParse(call.input);
    if (error) throw new AwsRefusal("InvalidParameterException", z.prettifyError(error));
    return answer(data, call);
  };
}

/** Operations that refuse an ARN of any account but the caller's. */
export function ownAccountOnly(
  operations: AwsApi["operations"],
  refuseArn: (named: string, own: string) => never,
): AwsApi["operations"] {
  const guarded = Object.entries(operations).map(([name, run]) => [
    name,
    (call: AwsCall): object => {
      const arns = JSON.stringify(call.input).matchAll(/"arn:[\w-]+:\w+:[\w-]+:(\d{12}):/g);
      for (const [, named = ""] of arns) if (named !== call.account) refuseArn(named, call.account);
      return run(call);
    },
  ]);
  return Object.fromEntries(guarded);
}

/** One endpoint for any services that speak AWS's JSON protocol. */
export async function startAwsStandIn(...apis: AwsApi[]): Promise<AwsStandIn> {
  const apiWith = (name: string): AwsApi | undefined => apis.find((api) => name in api.operations);
  const standIn = await startStandIn((request) => answer(apis, request));
  const refuseWith = (name: string, message: string, { times, when }: RefusalScope): void =>
    standIn.inject(refusal(name, message), {
      times,
      when: (request) => when?.(callOf(request, apis)) ?? true,
    });
  return Object.assign(standIn, {
    calls: (name?: string) =>
      standIn.requests
        .map((request) => callOf(request, apis))
        .filter((call) => name === undefined || call.operation === name),
    expire: (key: string) =>
      refuseWith("ExpiredTokenException", "The security token included in the request is expired", {
        when: ({ accessKeyId }) => accessKeyId === key,
      }),
    deny: (name: string, { times, when }: RefusalScope = {}) =>
      refuseWith(
        "AccessDeniedException",
        `User: arn:aws:iam::${ACCOUNT}:user/test is not authorized to perform: ${apiWith(name)?.iamPrefix}:${name}`,
        { times, when: (call) => call.operation === name && (when?.(call) ?? true) },
      ),
    throttle: (scope: RefusalScope = {}) =>
      refuseWith("ThrottlingException", "Rate exceeded", scope),
  });
}

function callOf(request: StandInRequest, apis: AwsApi[]): AwsCall {
  const { headers, body } = request;
  const [, accessKeyId = "", region = ""] =
    /Credential=([^/]+)\/\d{8}\/([^/]+)\//.exec(headers.authorization ?? "") ?? [];
  const byPath = apis.map(({ paths }) => paths?.[request.url.pathname]).find(Boolean);
  const inForm = /(?:^|&)Action=(\w+)/.exec(body)?.[1];
  const [, operation = byPath ?? inForm ?? ""] = String(headers["x-amz-target"]).split(".");
  const account = accountOfSigner(request);
  // Lambda sends no body, and CloudFormation a form.
  const input = body.startsWith("{") ? JSON.parse(body) : {};
  return { operation, input, region, accessKeyId, account };
}

function answer(apis: AwsApi[], request: StandInRequest): StandInReply {
  const call = callOf(request, apis);
  if (!call.accessKeyId) return refusal("MissingAuthenticationTokenException", "Not signed");
  if (call.operation === "GetCallerIdentity") {
    return queryReply(call.operation, `<Account>${call.account}</Account>`);
  }
  const target = request.headers["x-amz-target"];
  const api = apis.find(
    ({ targetPrefix, paths }) =>
      paths?.[request.url.pathname] || target === `${targetPrefix}.${call.operation}`,
  );
  const run = api?.operations[call.operation];
  if (!run) return refusal("UnknownOperationException", `Unknown operation ${target}`);
  try {
    return { json: run(call) };
  } catch (error) {
    if (error instanceof AwsRefusal) return refusal(error.name, error.message);
    throw error;
  }
}

/** A reply in the XML of AWS's query protocol. */
export function queryReply(action: string, result: string): StandInReply {
  const body = `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>`;
  return { headers: { "content-type": "text/xml" }, body };
}

function refusal(name: string, message: string): StandInReply {
  return { status: 400, json: { __type: name, message } };
}

/** Opaque page tokens that, like AWS's, work only with the request that they came from. */
export class PageTokens<Position> {
  readonly #issued = new Map<string, { request: string; position: Position }>();

  issue(call: AwsCall, position: Position): string {
    const token = `token-${this.#issued.size}`;
    this.#issued.set(token, { request: requestOf(call), position });
    return token;
  }

  /** Undefined for a first page. */
  read(call: AwsCall): Position | undefined {
    if (call.input.nextToken === undefined) return undefined;
    const issued = this.#issued.get(String(call.input.nextToken));
    if (issued?.request === requestOf(call)) return issued.position;
    throw new AwsRefusal("InvalidParameterException", "The specified nextToken is invalid.");
  }
}

function requestOf({ operation, region, input }: AwsCall): string {
  return JSON.stringify([operation, region, { ...input, nextToken: undefined, limit: undefined }]);
}
