import {
  type Arn,
  type AwsPlace,
  awsPlace,
  formatAwsPlace,
  isName,
  parseArn,
} from "../parse/arn.ts";
import { consoleService, decodeRoute } from "../parse/console-link.ts";
import { matchWhole, percentDecode, trimEndOf } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** What a console page shows of a group. */
export interface LogView {
  /** ISO 8601 or, for a relative range, an age such as `3600s`. */
  start?: string;
  end?: string;
  stream?: string;
  /** In CloudWatch's syntax. */
  filterPattern?: string;
}

export interface LogGroupClue extends AwsPlace, LogView {
  kind: "log_group";
  name: string;
  /** Without a closing `:*`. */
  arn?: string;
}

const AWS_LOG_GROUP =
  /(?<![\w/.#~-])\/aws\/(?:lambda|vendedlogs|ecs|states)\/[\w./#-]+(?![^\s"'`\\,;:!?)\]>|])/g;

export const logGroupKind: ClueKindDefinition<LogGroupClue> = {
  kind: "log_group",
  describe: (clue) =>
    `log group ${clue.name}${clue.stream ? `, stream ${clue.stream}` : ""}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-logs",
  isResource: true,
  watchesAnother: true,
  owner(clue) {
    const [, name] = /^\/aws\/lambda\/([\w-]+)$/.exec(clue.name) ?? [];
    return name ? { kind: "lambda_function", name, ...awsPlace(clue) } : undefined;
  },
  hasAwsPlace: true,
  inArn,
  inConsoleLink(link) {
    if (consoleService(link) !== "cloudwatch") return [];
    const view = viewIn(link.url.hash);
    return logGroupsIn(link.url.hash).flatMap((name): LogGroupClue[] => {
      const arn = parseArn(name);
      const groups: LogGroupClue[] = arn
        ? inArn(arn)
        : [{ kind: "log_group", name, ...link.place }];
      return groups.map((group) => ({ ...group, ...view }));
    });
  },
  window: ({ start, end }) => ({
    ...(start?.endsWith("Z") && { start }),
    ...(end?.endsWith("Z") && { end }),
  }),
  inText: ({ prose }) =>
    (prose.match(AWS_LOG_GROUP) ?? []).map((name) => ({
      kind: "log_group",
      name: trimEndOf(name, "."),
    })),
  asWholeQuery(query) {
    const [name] = matchWhole(query, String.raw`log group (\S+)`);
    return name ? { kind: "log_group", name } : undefined;
  },
};

function inArn({ partition, service, region, account, resource }: Arn): LogGroupClue[] {
  const [type, name] = resource.split(":");
  if (service !== "logs" || type !== "log-group" || !isName(name)) return [];
  const place = awsPlace({ region, account });
  const arn = `arn:${partition}:logs:${region}:${account}:log-group:${name}`;
  return [{ kind: "log_group", name, ...place, ...(region && place.account && { arn }) }];
}

function logGroupsIn(hash: string): string[] {
  // Cut before decoding, while the name's own slashes still differ from the route's.
  const [, encoded] =
    /log-groups\/log-group\/([^/?]+)/.exec(hash) ?? /:group=([^;]+)/.exec(hash) ?? [];
  if (encoded) return decodeRoute(encoded).split("?", 1);
  // A Logs Insights link lists its groups as source~(~'a~'b), and writes `*` for `%`.
  const [, sources = ""] = /~source~\(?([^)]*)/.exec(decodeRoute(hash)) ?? [];
  return [...sources.matchAll(/'([^~]+)/g)].map(([, name = ""]) =>
    percentDecode(name.replaceAll("*", "%")),
  );
}

function viewIn(hash: string): LogView {
  const fields = hash.includes("logs-insights") ? insightsFields(hash) : eventPageFields(hash);
  const unitMs = fields.get("timeType") === "RELATIVE" ? 1000 : 1;
  const [start, end] = ["start", "end"].map((name) => timeOf(fields.get(name) ?? "", unitMs));
  const stream = fields.get("stream");
  const filterPattern = fields.get("filterPattern") ?? fields.get("filter");
  return {
    ...(start && { start }),
    ...(end && { end }),
    ...(stream && { stream }),
    ...(filterPattern && { filterPattern }),
  };
}

/** From `…/log-events/STREAM?start=…&filterPattern=…`, or the older `group=…;stream=…;start=…`. */
function eventPageFields(hash: string): Map<string, string> {
  // Decoded only once at first, while a filter's own `&` still differs from the route's.
  const route = percentDecode(hash.replace(/\$(?=[0-9a-f]{2})/gi, "%"));
  if (route.includes(":group=")) {
    return new Map(
      [...hash.matchAll(/;(\w+)=([^;]*)/g)].map(([, name = "", value = ""]) => [
        name,
        percentDecode(value),
      ]),
    );
  }
  const [, stream = "", query] = /\/log-events\/?([^?]*)\??(.*)/s.exec(route) ?? [];
  return new Map([...new URLSearchParams(query), ["stream", percentDecode(stream)]]);
}

/** From `~(end~0~start~-3600~timeType~'RELATIVE~…)`, where `*` stands for `%`. */
function insightsFields(hash: string): Map<string, string> {
  const pairs = decodeRoute(hash).matchAll(/[~(](start|end|timeType)~'?([^~)]*)/g);
  return new Map(
    [...pairs].map(([, name = "", value = ""]) => [
      name,
      percentDecode(value.replaceAll("*", "%")),
    ]),
  );
}

/** A link's time is an offset from now, an epoch time, ISO 8601, or a duration such as `PT1H`. */
function timeOf(text: string, offsetUnitMs: number): string | undefined {
  if (/^-\d{1,12}$/.test(text)) return `${Math.ceil((-Number(text) * offsetUnitMs) / 1000)}s`;
  if (/^PT?\d{1,6}[WDHMS]$/.test(text)) return text.replace(/^PT?/, "").toLowerCase();
  if (/^\d{10}$|^\d{13}$/.test(text)) return new Date(Number(text.padEnd(13, "0"))).toISOString();
  const [, time, zone = "Z"] =
    /^(\d{4}-\d\d-\d\dT[\d:.]{5,16})(Z|[+ -]\d\d:?\d\d)?$/.exec(text) ?? [];
  const parsed = Date.parse(`${time}${zone.replace(" ", "+")}`);
  return time && !Number.isNaN(parsed) ? new Date(parsed).toISOString() : undefined;
}
