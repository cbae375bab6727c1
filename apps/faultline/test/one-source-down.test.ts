import {
  connect,
  FULL,
  forTest,
  generateIncident,
  gradeReport,
  startStandIn,
  startWorld,
  tempFolder,
  useEnv,
} from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { servers } from "../src/servers.ts";

/** By the name that its requests are signed for: what a report calls it. */
const SOURCES = {
  logs: /CloudWatch Logs|aws-logs/,
  monitoring: /CloudWatch(?! Logs)|aws-metrics/,
  cloudtrail: /CloudTrail|aws-changes/,
  cloudformation: /CloudFormation|aws-changes/,
  lambda: /Lambda|aws-lambda/,
  ecs: /ECS|aws-ecs/,
  xray: /X-Ray|aws-xray/,
  apigateway: /API Gateway|API's/,
};
type Source = keyof typeof SOURCES;

const FAULTS = {
  denied: {
    status: 403,
    headers: { "x-amzn-errortype": "AccessDeniedException" },
    json: { __type: "AccessDeniedException", message: "not authorized" },
  },
  slow: "hang",
} as const;

async function investigate(seed: number, source: Source, fault: keyof typeof FAULTS) {
  const world = forTest(await startWorld());
  const { clue, truth } = generateIncident(world, seed);
  const aws = forTest(
    await startStandIn((request) =>
      request.headers.authorization?.includes(`/${source}/aws4_request`)
        ? FAULTS[fault]
        : world.aws.answer(request),
    ),
  );
  const env = { ...world.env, AWS_ENDPOINT_URL: aws.url, BRAIN_PATH: forTest(tempFolder()).path };
  useEnv(env);
  const client = forTest(await connect(servers, { env, args: ["--output", "json"] }));
  const json = await client.text("investigate", { clue });
  const { cause, unchecked } = JSON.parse(json);
  return { json, unchecked, grade: gradeReport(json, JSON.stringify(cause), truth) };
}

const CAUSE = { verdict: "right", hasOnset: true };
const CHANGE = { hasOnset: true, hasChange: true };
const ALL = { ...CAUSE, ...CHANGE };

/** A seed, the source that is down, and what the others still show. */
const CASES: [number, Source, object][] = [
  [1, "logs", CHANGE],
  [1, "cloudtrail", ALL],
  [1, "lambda", ALL],
  [1, "xray", ALL],
  [2, "monitoring", ALL],
  [2, "cloudformation", ALL],
  [8, "apigateway", CAUSE],
  [8, "xray", CAUSE],
  [15, "cloudtrail", ALL],
  [15, "ecs", { hasOnset: true }],
];

describe.each(["denied", "slow"] as const)("with one source %s", (fault) => {
  it.for(CASES)(
    "seed %i without %s keeps its other findings, and says what is missing",
    { ...FULL, timeout: 120_000 },
    async ([seed, source, kept]) => {
      const { json, unchecked, grade } = await investigate(seed, source, fault);
      expect(grade, json).toMatchObject(kept);
      const reasons = unchecked.map(({ reason }: { reason: string }) => reason);
      expect(reasons.join("\n")).toMatch(SOURCES[source]);
    },
  );
});
