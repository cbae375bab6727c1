import { isName } from "../parse/arn.ts";
import type { ClueKindDefinition } from "./clue.ts";

export interface StateMachineClue {
  kind: "state_machine";
  arn: string;
}

export const stateMachineKind: ClueKindDefinition<StateMachineClue> = {
  kind: "state_machine",
  describe: ({ arn }) => `state machine ${arn}`,
  followedBy: () => "@faultline-mcp/aws-sfn",
  isResource: true,
  inArn({ service, region, resource }, arn) {
    const [type, name] = resource.split(":");
    const isMachine = type === "stateMachine" && isName(name);
    return service === "states" && region && isMachine ? [{ kind: "state_machine", arn }] : [];
  },
};
