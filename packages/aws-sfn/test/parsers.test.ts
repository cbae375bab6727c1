import { FaultlineError } from "@faultline-mcp/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { executionLink, parseTarget } from "../src/client/names.ts";
import { callsIn } from "../src/definition/describe.ts";
import { toMermaid } from "../src/definition/mermaid.ts";
import { parseDefinition } from "../src/definition/parse.ts";

const name = fc.stringMatching(/^[A-Za-z0-9][\w-]{0,30}[A-Za-z0-9]$/);
const place = fc.constantFrom(
  "aws:states:eu-west-1",
  "aws-cn:states:cn-north-1",
  "aws-us-gov:states:us-gov-west-1",
);

it("reads back the execution in each link that it writes", () => {
  fc.assert(
    fc.property(place, name, name, fc.boolean(), (where, machine, run, isExpress) => {
      const resource = isExpress ? `express:${machine}:${run}:1a` : `execution:${machine}:${run}`;
      const arn = `arn:${where}:123456789012:${resource}`;
      const machineArn = `arn:${where}:123456789012:stateMachine:${machine}`;
      const target = parseTarget(
        executionLink({ arn, startDate: "2025-03-04T12:00:00Z" }, "us-east-1"),
      );
      expect(target.startedAt).toBe(isExpress ? 1741089600000 : undefined);
      expect(target).toMatchObject({ arn, name: run, machineArn, isExpress });
    }),
  );
});

it("reads the links to a Map Run, to its child, and to an Express execution's start", () => {
  const page = "https://eu-west-1.console.aws.amazon.com/states/home?region=eu-west-1#";
  const arn = (resource: string) => `arn:aws:states:eu-west-1:123456789012:${resource}`;
  const run = arn("mapRun:orders/Each:1a");
  const child = arn("execution:orders/Each:1a");
  expect(parseTarget(`${page}/maprun/details/${encodeURIComponent(run)}`)).toMatchObject({
    arn: run,
  });
  expect(parseTarget(`${page}/v2/executions/details/${child}`)).toMatchObject({
    arn: child,
    machineArn: arn("stateMachine:orders"),
  });
  const express = `${page}/express-executions/details/${arn("express:a:b:c")}?startDate=1741089600000`;
  expect(parseTarget(express)).toMatchObject({ startedAt: 1741089600000 });
  const portal = `https://a.awsapps.com/start/#/console?destination=${encodeURIComponent(express)}`;
  expect(parseTarget(portal)).toEqual(parseTarget(express));
});

it("reads any text as a target, or refuses it as invalid input", () => {
  const start = fc.constantFrom("", "https://", "arn:aws:states:", "arn:aws:states:::execution:");
  fc.assert(
    fc.property(start, fc.string(), (prefix, rest) => {
      try {
        expect(parseTarget(prefix + rest)).toHaveProperty("kind");
      } catch (error) {
        expect(error).toBeInstanceOf(FaultlineError);
      }
    }),
  );
});

it("draws a state whatever its name and fields hold", () => {
  const key = fc.constantFrom(
    "Type",
    "Resource",
    "Parameters",
    "Branches",
    "Iterator",
    "Catch",
    "Choices",
  );
  const fields = fc.dictionary(key, fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(fc.string(), fields, (state, body) => {
      const flow = parseDefinition(JSON.stringify({ States: { [state]: body } }));
      if (!flow) throw new Error("The definition was not read");
      expect(callsIn(flow)).toHaveLength(Number(typeof body.Resource === "string"));
      expect(toMermaid(flow).match(/"/g)).toHaveLength(2);
    }),
  );
});
