import {
  ACROSS_RESOURCES,
  connect,
  EVERYDAY,
  FALSE_ALARMS,
  FULL,
  forTest,
  gradeReport,
  ON_CALL,
  ONE_OFFS,
  PAGER_WEEK,
  startWorld,
  tempFolder,
  useEnv,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../src/servers.ts";

const ONCE_MISSED = ONE_OFFS.filter((_, index) => [3, 4, 5, 6, 8, 12].includes(index + 1));
// The others still lack their cause, onset or change. `npm run bench -- incidents=pager-week` has all.
const SOLVED_PAGES = PAGER_WEEK.filter(
  (_, index) => index >= 12 || [3, 4, 5, 8].includes(index + 1),
);
const WRITTEN = [
  ...ACROSS_RESOURCES,
  ...ONCE_MISSED,
  ...ON_CALL,
  ...EVERYDAY,
  ...FALSE_ALARMS,
  ...SOLVED_PAGES,
];

it.for(WRITTEN.map((stage, index) => ({ stage, index })))(
  "finds the cause, its onset and the change in incident $index",
  { ...FULL, timeout: 120_000 },
  async ({ stage }) => {
    const world = forTest(await startWorld());
    const { kind, clue, truth } = stage(world);
    const env = { ...world.env, BRAIN_PATH: forTest(tempFolder()).path };
    useEnv(env);
    const client = forTest(
      await connect(servers, { env, args: ["--output", "json", "--timeout", "100"] }),
    );
    const json = await client.text("investigate", { clue });
    const grade = gradeReport(json, JSON.stringify(JSON.parse(json).cause), truth);
    const isDated = truth.cause !== null && truth.onset !== undefined;
    expect(grade, `${kind}: ${json}`).toMatchObject({
      verdict: "right",
      ...(isDated && { hasOnset: true, hasChange: truth.change && true }),
    });
  },
);
