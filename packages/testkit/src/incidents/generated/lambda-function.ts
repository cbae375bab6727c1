import { MINUTE } from "@faultline-mcp/core/internal";
import { invocationLog } from "../../aws/lambda-logs.ts";
import type { NewEvent } from "../../aws/log-store.ts";
import type { XrayNode } from "../../aws/xray.ts";
import { functionArn } from "../executions.ts";
import type { Account, Metric } from "./account.ts";
import { type Line, stackTrace, uncaught } from "./failures.ts";
import type { Call, Traffic, Workload } from "./workload.ts";

const RUNTIME_IDS = { python: "python3.13", node: "nodejs22.x", java: "java21", dotnet: "dotnet8" };
const ENVIRONMENTS = 16;
export const TIMEOUT_MS = 10_000;

interface Release {
  time: number;
  version: string;
  memoryMb: number;
}

/** A function behind the alias `live`, with its versions, metrics and logs. */
export class LambdaFunction {
  readonly name: string;
  readonly arn: string;
  readonly calls: Workload;
  readonly #account: Account;
  readonly #format: "text" | "json";
  readonly #releases: Release[] = [];

  constructor(account: Account, name: string, traffic?: Partial<Traffic>) {
    const { world, random } = account;
    const calls = account.workload(name, traffic);
    this.name = name;
    this.arn = functionArn(name);
    this.calls = calls;
    this.#account = account;
    this.#format = calls.runtime === "node" && random.chance(0.4) ? "json" : "text";
    const LogFormat = this.#format === "json" ? "JSON" : "Text";
    world.lambda.update(name, account.ago(90_000), {
      ...{ Runtime: RUNTIME_IDS[calls.runtime], Timeout: TIMEOUT_MS / 1000, MemorySize: 512 },
      LoggingConfig: { LogFormat, LogGroup: `/aws/lambda/${name}` },
    });
    for (let left = random.int(2, 4); left > 0; left--) {
      this.#publish(account.ago(left * 10_000 + random.int(0, 5000)), {});
    }
    const concurrency = (minute: number): number =>
      Math.ceil(calls.durations(minute).reduce((sum, ms) => sum + ms, 0) / MINUTE);
    world.cloudWatch.addMetrics(
      "AWS/Lambda",
      { FunctionName: name },
      {
        ...{ Invocations: calls.total, Errors: calls.count("threw", "timeout", "out_of_memory") },
        ...{ Throttles: calls.count("throttled"), Duration: calls.durations },
        ConcurrentExecutions: (minute) => concurrency(minute) || undefined,
      },
    );
    world.aws.logs.store.addLazily(`/aws/lambda/${name}`, () =>
      calls.logged().flatMap((call, index) => this.#log(call, index % ENVIRONMENTS)),
    );
  }

  metric(name: string, more?: Partial<Metric>): Metric {
    return { namespace: "AWS/Lambda", name, dimensions: { FunctionName: this.name }, ...more };
  }

  /** As X-Ray's service graph shows it. */
  node(calls: XrayNode["calls"] = []): XrayNode {
    return { name: this.name, type: "AWS::Lambda::Function", load: this.calls.load, calls };
  }

  /** Ships new code, and returns its version. */
  deploy(time: number): string {
    const { random, world } = this.#account;
    const CodeSha256 = Buffer.from(random.hex(64), "hex").toString("base64");
    if (random.chance(0.4)) {
      const resource = { logicalId: "Handler", physicalId: this.name };
      const type = "AWS::Lambda::Function";
      world.stacks.update(`${this.name}-stack`, time - 5000, [{ ...resource, type }]);
    }
    this.#record(time - 3000, "UpdateFunctionCode20150331v2", {});
    return this.#release(time, { CodeSha256, Description: `commit ${random.hex(7)}` });
  }

  /** Changes settings, under the names that GetFunctionConfiguration gives them. */
  configure(time: number, fields: { MemorySize?: number; [field: string]: unknown }): void {
    // CloudTrail records that the environment was set, and none of its variables.
    const request = { memorySize: fields.MemorySize, environment: fields.Environment && {} };
    this.#record(time - 3000, "UpdateFunctionConfiguration20150331v2", request);
    this.#release(time, fields);
  }

  reserve(time: number, reservedConcurrentExecutions: number): void {
    this.#account.world.lambda.reserve(this.name, reservedConcurrentExecutions);
    this.#record(time, "PutFunctionConcurrency20171031", { reservedConcurrentExecutions });
  }

  #record(time: number, action: string, request: object, response?: object): void {
    const named = { functionName: this.name, ...request };
    this.#account.record(time, `lambda:${action}`, named, [this.name, this.arn], response);
  }

  #release(time: number, fields: { MemorySize?: number; [field: string]: unknown }): string {
    const functionVersion = this.#publish(time, fields);
    this.#record(time - 1000, "PublishVersion20150331", {}, { version: functionVersion });
    this.#record(time, "UpdateAlias20150331", { name: "live", functionVersion });
    return functionVersion;
  }

  #publish(time: number, fields: { MemorySize?: number }): string {
    const { lambda, cloudWatch } = this.#account.world;
    const { name, calls } = this;
    const version = lambda.publish(name, time - 3000, fields);
    lambda.alias(name, "live", version);
    const memoryMb = fields.MemorySize ?? this.#releases.at(-1)?.memoryMb ?? 512;
    this.#releases.push({ time, version, memoryMb });
    const ran = (minute: number): Call[] =>
      calls.callsIn(minute).filter((call) => this.#releaseOf(call)?.version === version);
    const hasFailed = ({ outcome }: Call): boolean => outcome !== "ok" && outcome !== "handled";
    cloudWatch.addMetrics(
      "AWS/Lambda",
      { FunctionName: name, Resource: `${name}:live`, ExecutedVersion: version },
      {
        Invocations: (minute) => ran(minute).length || undefined,
        Errors: (minute) => ran(minute).map((call) => Number(hasFailed(call))),
      },
    );
    return version;
  }

  #releaseOf({ start }: Call): Release | undefined {
    return this.#releases.findLast(({ time }) => time <= start);
  }

  #log(call: Call, environment: number): NewEvent[] {
    const { runtime } = this.calls;
    const { start, outcome, failure } = call;
    const { version = "$LATEST", memoryMb = 512 } = this.#releaseOf(call) ?? {};
    const lines: Line[] = [["INFO", "processing 1 record"], ...call.lines];
    if (failure && outcome === "threw") lines.push(uncaught(runtime, failure));
    if (failure && outcome === "handled") {
      const trace = stackTrace(runtime, failure).join(runtime === "python" ? "\r" : "\n");
      lines.push(["ERROR", `request failed\n${trace}`], ["INFO", "responding with status 500"]);
    }
    const day = new Date(start).toISOString().slice(0, 10).replaceAll("-", "/");
    return invocationLog({
      ...{ requestId: this.calls.idOf(call), start, durationMs: call.ms, runtime, lines },
      ...{ version, memoryMb, format: this.#format },
      stream: `${day}/[${version}]${environment.toString(16).padStart(32, "0")}`,
      ending: outcome === "timeout" || outcome === "out_of_memory" ? outcome : "return",
    });
  }
}
