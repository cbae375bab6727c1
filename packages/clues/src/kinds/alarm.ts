import { readAlarm } from "../parse/alarm.ts";
import { type AwsPlace, awsPlace, formatAwsPlace } from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import { matchWhole, percentDecode, trimEndOf } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** A CloudWatch alarm. */
export interface AlarmClue extends AwsPlace {
  kind: "alarm";
  name: string;
  /** When it changed state, as ISO 8601. It may have fired again since. */
  time?: string;
}

/** A name may hold spaces, so an ARN in quotes or on a line of its own runs to the end of them. */
const ARN = String.raw`arn:aws[\w-]{0,12}:cloudwatch:([a-z\d-]{1,30}):(\d{12}):alarm:`;
const ARNS = new RegExp(
  String.raw`(?<=^|["'\x60])${ARN}((?:[^"'\x60\\\r\n]|'(?=\w)){1,255})|${ARN}([^\s"'\x60\\<>]{1,255})`,
  "gm",
);
const IN_FRAGMENT =
  /^#(?:alarmsV2:alarm\/([^?]+)|(?:s=Alarms&alarm|alarm:[^#]{0,80}?\bname)=([^&;]+))/;

export const alarmKind: ClueKindDefinition<AlarmClue> = {
  kind: "alarm",
  describe: (clue) => `alarm ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-metrics",
  watchesAnother: true,
  hasAwsPlace: true,
  inText({ plain }) {
    const { name, ownPlace, changedAt: time } = readAlarm(plain) ?? {};
    if (name) return [{ kind: "alarm", name, ...ownPlace, ...(time && { time }) }];
    return [...plain.matchAll(ARNS)].flatMap((match): AlarmClue[] => {
      const [region, account, written = ""] = match.slice(match[1] ? 1 : 4);
      const name = match[1] ? written.trim() : trimEndOf(written, ".,;:)]");
      return /^\$|\*$/.test(name)
        ? []
        : [{ kind: "alarm", name, ...awsPlace({ region, account }) }];
    });
  },
  inConsoleLink(link) {
    const [, current, old] = IN_FRAGMENT.exec(link.url.hash) ?? [];
    const written = current ?? old;
    if (consoleService(link) !== "cloudwatch" || !written) return [];
    // The console writes `+` for a space and `$` for `%`, and a mail's link does neither.
    const name = percentDecode(written.replaceAll("+", " ").replace(/\$(?=[\da-f]{2})/gi, "%"));
    return [{ kind: "alarm", name, ...link.place }];
  },
  // A mail's link names the alarm too, but not its time.
  refine(clue, siblings) {
    const times = siblings.map(
      (each) => each.kind === "alarm" && each.name === clue.name && each.time,
    );
    return { ...clue, time: clue.time ?? (times.find(Boolean) || undefined) };
  },
  asWholeQuery(query) {
    const [quoted, word] = matchWhole(
      query,
      String.raw`(?:cloudwatch )?alarm:? (?:"(.{1,255})"|(\S{1,255}))`,
    );
    const name = quoted ?? word;
    return name ? { kind: "alarm", name } : undefined;
  },
};
