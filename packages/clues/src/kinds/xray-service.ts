import { type AwsPlace, formatAwsPlace } from "../parse/arn.ts";
import { matchWhole } from "../parse/text.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** A node of X-Ray's service graph. */
export interface XrayServiceClue extends AwsPlace {
  kind: "xray_service";
  name: string;
  /** What is wrong with it, where that is known. */
  symptom?: "latency" | "faults";
}

export const xrayServiceKind: ClueKindDefinition<XrayServiceClue> = {
  kind: "xray_service",
  describe: (clue) => `X-Ray service ${clue.name}${formatAwsPlace(clue)}`,
  followedBy: () => "@faultline-mcp/aws-xray",
  isResource: true,
  watchesAnother: true,
  hasAwsPlace: true,
  asWholeQuery(query) {
    const [name] = matchWhole(query, String.raw`x-?ray service (\S+)`);
    return name ? { kind: "xray_service", name } : undefined;
  },
};
