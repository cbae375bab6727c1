import type { Aws } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import { type AlarmClue, findClues, refineClues } from "@faultline-mcp/clues";
import { defineTool, FaultlineError, freeNameInput, type ToolContext } from "@faultline-mcp/core";
import { DAY, MINUTE, resolveWindow } from "@faultline-mcp/core/internal";
import { type AlarmExplanation, explain } from "../alarms/explain.ts";
import { evidenceInAlarm, renderAlarm } from "../alarms/report.ts";
import { connectFor, placeInput, windowInput } from "../client/connect.ts";

export const explainAlarm = defineTool({
  name: "explain_alarm",
  description:
    "CloudWatch: why an alarm fired. Gives its series against the threshold, the onset, flapping, missing " +
    "data, a composite's guilty children, and its resources. Default: its latest firing in 24h.",
  effect: "read",
  input: {
    alarm: freeNameInput.min(1).describe("Name, ARN, link, mail, or SNS or EventBridge payload."),
    ...windowInput,
    ...placeInput,
  },
  pasted: ["alarm"],
  follows: {
    alarm: ({ name, region, account, time }, { start, end = time }) => ({
      alarm: name,
      region,
      account,
      start_time: start,
      end_time: end,
    }),
  },

  async run(args, context: ToolContext<Aws>): Promise<AlarmExplanation> {
    const clue = parseAlarm(args.alarm.trim());
    const supplied = clue.time ? { end: Date.parse(clue.time) } : undefined;
    const { start, end } = resolveWindow(context, args, { defaultSpanMs: DAY, supplied });
    // A mail gives its time in whole seconds, which is just before the firing that it tells of.
    const range = { start, end: Math.min(end + MINUTE / 2, Math.max(end, context.startedAt)) };
    const client = await connectFor(context, args, clue);
    return explain(client, context, context.maskOutgoing(clue.name), range);
  },

  render: renderAlarm,
  omitFromResult: ["points"],
  evidence: (alarm) => notingProfile(alarm, evidenceInAlarm(alarm)),
});

function parseAlarm(given: string): AlarmClue {
  const found = refineClues(findClues(given)).find((clue) => clue.kind === "alarm");
  if (found) return found;
  const name = /^"(.+)"$/.exec(given)?.[1] ?? given;
  if (name.length <= 255 && !/^(?:arn:|https?:|\{)|\n/.test(name)) return { kind: "alarm", name };
  throw new FaultlineError(
    "invalid_input",
    "No CloudWatch alarm is named in this text. Pass its name, ARN or console link, or its whole mail or payload. list_alarms shows what is firing.",
  );
}
