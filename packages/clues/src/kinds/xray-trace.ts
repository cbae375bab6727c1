import type { AwsPlace } from "../parse/arn.ts";
import { consoleService } from "../parse/console-link.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** One request, as AWS X-Ray traces it. */
export interface XrayTraceClue extends AwsPlace {
  kind: "xray_trace";
  /** `1-`, 8 hex digits, `-` and 24 more. */
  id: string;
  /** Set when its header or Lambda's report says that it was not recorded. */
  isUnsampled?: true;
}

const ID = String.raw`1-[0-9a-f]{8}-[0-9a-f]{24}(?![\w-])`;
/** `Self=` is a load balancer's own id for the request, which names no trace. */
const ID_IN_TEXT = new RegExp(String.raw`(?<![\w-])(?<!Self=)${ID}`, "gi");
const ID_IN_ROUTE = new RegExp(`traces/(${ID})`, "i");
/** What follows the id in a header, and in Lambda's report. */
const UNSAMPLED =
  /^(?:(?:;[\w=:-]{1,60}){0,3};Sampled=0|\s{1,4}(?:SegmentId: \w{16}\s{1,4})?Sampled: false)/i;
const LONGEST_HEADER = 200;

export const xrayTraceKind: ClueKindDefinition<XrayTraceClue> = {
  kind: "xray_trace",
  describe: ({ id }) => `X-Ray trace ${id}`,
  followedBy: ({ isUnsampled }) => (isUnsampled ? undefined : "@faultline-mcp/aws-xray"),
  isPerRequest: true,
  hasAwsPlace: true,
  inConsoleLink(link) {
    const [, id] = ID_IN_ROUTE.exec(link.route) ?? [];
    const isXray = ["cloudwatch", "xray"].includes(consoleService(link) ?? "");
    return id && isXray ? [{ kind: "xray_trace", id: id.toLowerCase(), ...link.place }] : [];
  },
  inText: ({ prose }) =>
    [...prose.matchAll(ID_IN_TEXT)].map(({ 0: id, index }) => {
      const end = index + id.length;
      const isUnsampled = UNSAMPLED.test(prose.slice(end, end + LONGEST_HEADER));
      return { kind: "xray_trace", id: id.toLowerCase(), ...(isUnsampled && { isUnsampled }) };
    }),
  whyIncomplete: ({ isUnsampled }) =>
    isUnsampled && "It was not sampled, so X-Ray has no record of it. Search the logs for its id.",
};
