import { isName } from "../parse/arn.ts";
import type { ClueKindDefinition } from "./clue.ts";

/** A Step Functions execution, Standard or Express. */
export interface ExecutionClue {
  kind: "execution";
  arn: string;
}

export const executionKind: ClueKindDefinition<ExecutionClue> = {
  kind: "execution",
  describe: ({ arn }) => `execution ${arn}`,
  followedBy: () => "@faultline-mcp/aws-sfn",
  inArn({ service, region, resource }, arn) {
    const [type, machine, name] = resource.split(":");
    const isExecution =
      (type === "execution" || type === "express") && isName(machine) && isName(name);
    return service === "states" && region && isExecution ? [{ kind: "execution", arn }] : [];
  },
  owner: ({ arn }) => ({
    kind: "state_machine",
    arn: arn.split(":").slice(0, 7).with(5, "stateMachine").join(":"),
  }),
  belongsTo: ({ arn }, resource) =>
    resource.kind === "state_machine" &&
    arn.startsWith(`${resource.arn.replace(":stateMachine:", ":execution:")}:`),
};
