import type { StandIn, StandInReply, StandInRequest } from "../stand-in.ts";
import { ACCOUNT, accountOfSigner } from "./json-protocol.ts";

/** In every function's environment, which no result may hold. */
export const LAMBDA_ENVIRONMENT_VALUE = "kept-in-the-environment";

/** Under AWS's own field names. */
type Fields = Record<string, unknown>;

interface StoredFunction {
  latest: Fields;
  /** Version 1 first. */
  versions: Fields[];
  aliases: Map<string, Fields>;
  /** By alias, where it has a log group of its own. */
  logGroups: Map<string, string>;
  /** The ARNs that may invoke it, by alias or `$LATEST`. */
  callers: Map<string, string[]>;
  reserved?: number;
  invokeConfig?: Fields;
}

const FUNCTION_PATH = /^\/[\d-]{10}\/functions\/([^/]+)\/([\w-]+)(?:\/list)?$/;
const ACCOUNT_PATH = /^\/[\d-]{10}\/()(functions|event-source-mappings|account-settings)\/?$/;
const LARGEST_PAGE = 50;
const ACCOUNT_LIMIT = 1000;

const OPERATIONS: Record<string, string> = {
  configuration: "GetFunctionConfiguration",
  versions: "ListVersionsByFunction",
  aliases: "ListAliases",
  policy: "GetPolicy",
  concurrency: "GetFunctionConcurrency",
  "event-invoke-config": "ListFunctionEventInvokeConfigs",
  functions: "ListFunctions",
  "event-source-mappings": "ListEventSourceMappings",
  "account-settings": "GetAccountSettings",
};

/** The functions of a stand-in, which are the same in every region and account. */
export class LambdaStandIn {
  readonly #functions = new Map<string, StoredFunction>();
  readonly #denied = new Set<string>();
  readonly #triggers: { target: string; fields: Fields }[] = [];

  /** A function by name, with `:alias` if that has a log group of its own. */
  add(qualified: string, logGroup?: string): void {
    const [name = "", alias] = qualified.split(":");
    const stored = this.#stored(name);
    if (alias) {
      this.alias(name, alias, "$LATEST");
      if (logGroup) stored.logGroups.set(alias, logGroup);
    } else if (logGroup) stored.latest.LoggingConfig = { LogFormat: "Text", LogGroup: logGroup };
  }

  /** Changes `$LATEST` at `time`. A function that is new is added. */
  update(name: string, time: number, fields: Fields = {}): void {
    const LastModified = new Date(time).toISOString().replace("Z", "+0000");
    Object.assign(this.#stored(name).latest, fields, { LastModified });
  }

  /** Changes `$LATEST` and publishes it. Returns the version's number. */
  publish(name: string, time: number, fields: Fields = {}): string {
    this.update(name, time, fields);
    const { latest, versions } = this.#stored(name);
    return String(versions.push({ ...latest, Version: String(versions.length + 1) }));
  }

  /** `weights` sends a share of the traffic, from 0 to 1, to another version. */
  alias(name: string, Name: string, FunctionVersion: string, weights?: Fields): void {
    const RoutingConfig = weights && { AdditionalVersionWeights: weights };
    this.#stored(name).aliases.set(Name, { Name, FunctionVersion, RoutingConfig });
  }

  reserve(name: string, concurrency: number): void {
    this.#stored(name).reserved = concurrency;
  }

  /** An event source mapping to `name` or `name:alias`. Its `LastModified` is in epoch seconds. */
  trigger(target: string, EventSourceArn: string, fields: Fields = {}): void {
    const UUID = `00000000-0000-4000-8000-${String(this.#triggers.length).padStart(12, "0")}`;
    const usual = { UUID, State: "Enabled", BatchSize: 10, LastModified: 1_704_067_200 };
    this.#triggers.push({ target, fields: { ...usual, EventSourceArn, ...fields } });
  }

  /** Lets a rule, a topic or a bucket invoke `name` or `name:alias`. */
  permit(target: string, sourceArn: string): void {
    const [name = "", alias = "$LATEST"] = target.split(":");
    const { callers } = this.#stored(name);
    callers.set(alias, [...(callers.get(alias) ?? []), sourceArn]);
  }

  /** Sends a function's failed asynchronous invocations to a destination. */
  onFailure(name: string, Destination: string): void {
    this.#stored(name).invokeConfig = { DestinationConfig: { OnFailure: { Destination } } };
  }

  /** Denies one operation, or all. */
  deny(operation?: string): void {
    for (const each of operation ? [operation] : Object.values(OPERATIONS)) this.#denied.add(each);
  }

  answer(request: StandInRequest): StandInReply {
    const { searchParams, pathname } = request.url;
    const [, encoded = "", part = ""] =
      FUNCTION_PATH.exec(pathname) ?? ACCOUNT_PATH.exec(pathname) ?? [];
    const given = decodeURIComponent(encoded);
    const operation = OPERATIONS[part];
    if (!operation) return refusal(404, "UnknownOperationException", pathname);
    const account = accountOfSigner(request);
    const [, named = account] = /(\d{12}):function:/.exec(given) ?? [];
    if (this.#denied.has(operation) || named !== account) {
      const message = `User: arn:aws:iam::${account}:user/test is not authorized to perform: lambda:${operation}`;
      return refusal(403, "AccessDeniedException", message);
    }
    const region = /\/\d{8}\/([^/]+)\//.exec(request.headers.authorization ?? "")?.[1];
    const prefix = `arn:aws:lambda:${region}:${account}:function:`;
    if (!given) return this.#answerForAccount(part, prefix, searchParams);
    const [name = "", qualifier = searchParams.get("Qualifier") ?? "$LATEST"] = given
      .replace(/^.*function:/, "")
      .split(":");
    const stored = this.#functions.get(name);
    const configuration = stored && configurationOf(stored, qualifier);
    if (!configuration) return refusal(404, "ResourceNotFoundException", "Function not found");

    const arn = prefix + name;
    if (part === "concurrency") return { json: { ReservedConcurrentExecutions: stored.reserved } };
    if (part === "event-invoke-config") {
      const { invokeConfig } = stored;
      const configs = invokeConfig ? [{ ...invokeConfig, FunctionArn: `${arn}:$LATEST` }] : [];
      return page("FunctionEventInvokeConfigs", configs, searchParams);
    }
    if (part === "policy") return policyOf(arn, stored.callers.get(qualifier));
    if (part === "configuration") return { json: { ...configuration, FunctionArn: arn } };
    if (part === "aliases") return page("Aliases", [...stored.aliases.values()], searchParams);
    const versions = [stored.latest, ...stored.versions];
    const withArns = versions.map((one) => ({ ...one, FunctionArn: `${arn}:${one.Version}` }));
    return page("Versions", withArns, searchParams);
  }

  #answerForAccount(part: string, prefix: string, query: URLSearchParams): StandInReply {
    const stored = [...this.#functions.values()];
    if (part === "functions") {
      const all = stored.map(({ latest }) => ({
        ...latest,
        FunctionArn: prefix + latest.FunctionName,
      }));
      return page("Functions", all, query);
    }
    if (part === "account-settings") {
      const left = stored.reduce((limit, { reserved = 0 }) => limit - reserved, ACCOUNT_LIMIT);
      const AccountLimit = {
        ConcurrentExecutions: ACCOUNT_LIMIT,
        UnreservedConcurrentExecutions: left,
      };
      return { json: { AccountLimit } };
    }
    const matches = (filter: string, value: unknown): boolean =>
      (query.get(filter) ?? value) === value;
    const mappings = this.#triggers
      .filter(
        ({ target, fields }) =>
          matches("FunctionName", target) && matches("EventSourceArn", fields.EventSourceArn),
      )
      .map(({ target, fields }) => ({ ...fields, FunctionArn: prefix + target }));
    return page("EventSourceMappings", mappings, query);
  }

  #stored(name: string): StoredFunction {
    const stored = this.#functions.get(name) ?? {
      latest: newFunction(name),
      versions: [],
      aliases: new Map(),
      logGroups: new Map(),
      callers: new Map(),
    };
    this.#functions.set(name, stored);
    return stored;
  }
}

/** Makes a stand-in answer Lambda's reads too, until it is reset. */
export function serveLambda(standIn: StandIn): LambdaStandIn {
  const lambda = new LambdaStandIn();
  standIn.inject((request) => lambda.answer(request), {
    when: ({ method, url }) =>
      method === "GET" && [FUNCTION_PATH, ACCOUNT_PATH].some((path) => path.test(url.pathname)),
  });
  return lambda;
}

function newFunction(name: string): Fields {
  return {
    FunctionName: name,
    Version: "$LATEST",
    LastModified: "2024-01-01T00:00:00.000+0000",
    Role: `arn:aws:iam::${ACCOUNT}:role/${name}-role`,
    Runtime: "python3.13",
    Handler: "app.handler",
    MemorySize: 128,
    Timeout: 3,
    CodeSha256: "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=",
    LoggingConfig: { LogFormat: "Text", LogGroup: `/aws/lambda/${name}` },
    Environment: { Variables: { SETTING: LAMBDA_ENVIRONMENT_VALUE } },
  };
}

function configurationOf(stored: StoredFunction, qualifier: string): Fields | undefined {
  const version = stored.aliases.get(qualifier)?.FunctionVersion ?? qualifier;
  const found = [stored.latest, ...stored.versions].find(({ Version }) => Version === version);
  const LogGroup = stored.logGroups.get(qualifier);
  return found && LogGroup ? { ...found, LoggingConfig: { LogFormat: "Text", LogGroup } } : found;
}

function policyOf(Resource: string, callers: string[] | undefined): StandInReply {
  const missing = "The resource you requested does not exist.";
  if (!callers) return refusal(404, "ResourceNotFoundException", missing);
  const Statement = callers.map((arn) => ({
    ...{ Effect: "Allow", Action: "lambda:InvokeFunction", Resource },
    Principal: { Service: `${arn.split(":")[2]}.amazonaws.com` },
    Condition: { ArnLike: { "AWS:SourceArn": arn } },
  }));
  return { json: { Policy: JSON.stringify({ Version: "2012-10-17", Statement }) } };
}

function page(field: string, items: Fields[], query: URLSearchParams): StandInReply {
  const start = Number(query.get("Marker") ?? 0);
  const end = start + Math.min(LARGEST_PAGE, Number(query.get("MaxItems") ?? LARGEST_PAGE));
  if (Number.isNaN(end)) return refusal(400, "InvalidParameterValueException", "Invalid marker");
  const NextMarker = end < items.length ? String(end) : null;
  return { json: { [field]: items.slice(start, end), NextMarker } };
}

function refusal(status: number, name: string, message: string): StandInReply {
  return {
    status,
    headers: { "x-amzn-errortype": name },
    json: { Type: "User", Message: message },
  };
}
