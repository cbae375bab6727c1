import type { ClueKindDefinition } from "../clue.ts";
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

export interface LogGroupClue extends AwsPlace {
  kind: "log_group";
  name: string;
  /** Without a closing `:*`. */
  arn?: string;
}

const AWS_LOG_GROUP =
  /(?<![\w/.#~-])\/aws\/(?:lambda|vendedlogs|ecs|states)\/[\w./#-]+(?![^\s"'`\\,;:!?)\]>|])/g;

export const logGroupKind: ClueKindDefinition<LogGroupClue> = {
  kind: "log_group",
  describe: (clue) => `log group ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-logs",
  isResource: true,
  hasAwsPlace: true,
  inArn,
  inConsoleLink(link) {
    if (consoleService(link) !== "cloudwatch") return [];
    return logGroupsIn(link.url.hash).flatMap((name): LogGroupClue[] => {
      const arn = parseArn(name);
      return arn ? inArn(arn) : [{ kind: "log_group", name, ...link.place }];
    });
  },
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
