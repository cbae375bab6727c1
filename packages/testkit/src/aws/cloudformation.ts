import type { StandIn, StandInReply, StandInRequest } from "../stand-in.ts";
import { ACCOUNT, queryReply } from "./json-protocol.ts";

/** In every resource's properties, which no result may hold. */
export const STACK_PROPERTY_VALUE = "kept-in-the-template";

export interface StackResourceUpdate {
  logicalId: string;
  physicalId: string;
  /** Such as `AWS::Lambda::Function`. */
  type: string;
  /** With a reason to fail, the stack is rolled back. */
  failure?: string;
}

type StackEvent = Record<string, string>;

const PAGE_SIZE = 100;
const STEP_MS = 1000;

/** Stacks in us-east-1, over CloudFormation's query protocol. */
export class CloudFormationStandIn {
  /** By stack id, oldest first. */
  readonly #events = new Map<string, StackEvent[]>();
  #isDenied = false;

  /** Updates a stack from `time` on, one event a second. Add updates oldest first. Returns its id. */
  update(StackName: string, time: number, resources: StackResourceUpdate[]): string {
    const StackId = `arn:aws:cloudformation:us-east-1:${ACCOUNT}:stack/${StackName}/1`;
    const events = this.#events.get(StackId) ?? [];
    this.#events.set(StackId, events);
    const first = events.length;
    const add = (resource: StackResourceUpdate, ResourceStatus: string, reason?: string): void => {
      events.push({
        ...{ StackId, StackName, EventId: String(events.length), ResourceStatus },
        Timestamp: new Date(time + (events.length - first) * STEP_MS).toISOString(),
        LogicalResourceId: resource.logicalId,
        PhysicalResourceId: resource.physicalId,
        ResourceType: resource.type,
        ResourceProperties: JSON.stringify({ Setting: STACK_PROPERTY_VALUE }),
        ...(reason && { ResourceStatusReason: reason }),
      });
    };
    const stack = { logicalId: StackName, physicalId: StackId, type: "AWS::CloudFormation::Stack" };
    add(stack, "UPDATE_IN_PROGRESS", "User Initiated");
    for (const resource of resources) {
      add(resource, "UPDATE_IN_PROGRESS");
      add(resource, resource.failure ? "UPDATE_FAILED" : "UPDATE_COMPLETE", resource.failure);
    }
    const hasFailed = resources.some(({ failure }) => failure);
    add(stack, hasFailed ? "UPDATE_ROLLBACK_IN_PROGRESS" : "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS");
    add(stack, hasFailed ? "UPDATE_ROLLBACK_COMPLETE" : "UPDATE_COMPLETE");
    return StackId;
  }

  deny(): void {
    this.#isDenied = true;
  }

  answer({ body }: StandInRequest): StandInReply {
    const { Action, StackName, PhysicalResourceId, NextToken } = Object.fromEntries(
      new URLSearchParams(body),
    );
    if (this.#isDenied) {
      const message = `User: arn:aws:iam::${ACCOUNT}:user/test is not authorized to perform: cloudformation:${Action}`;
      return refusal(403, "AccessDenied", message);
    }
    const isWanted = (event: StackEvent): boolean =>
      StackName
        ? event.StackName === StackName || event.StackId === StackName
        : event.PhysicalResourceId === PhysicalResourceId;
    const events = [...this.#events.values()].find((all) => all.some(isWanted));
    if (!events) {
      const stack = StackName ? `[${StackName}]` : `for ${PhysicalResourceId}`;
      return refusal(400, "ValidationError", `Stack ${stack} does not exist`);
    }
    const start = Number(NextToken ?? 0);
    const end = start + PAGE_SIZE;
    const result =
      Action === "DescribeStackResources"
        ? list("StackResources", events.filter(isWanted).slice(-1))
        : list("StackEvents", events.toReversed().slice(start, end)) +
          (end < events.length ? elements({ NextToken: String(end) }) : "");
    return queryReply(Action ?? "", result);
  }
}

/** Makes a stand-in answer CloudFormation's reads too, until it is reset. */
export function serveCloudFormation(standIn: StandIn): CloudFormationStandIn {
  const stacks = new CloudFormationStandIn();
  standIn.inject((request) => stacks.answer(request), {
    when: ({ body }) => /(?:^|&)Action=DescribeStack(?:Events|Resources)(?:&|$)/.test(body),
  });
  return stacks;
}

function elements(fields: Record<string, string>): string {
  return Object.entries(fields)
    .map(
      ([name, value]) =>
        `<${name}>${value.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</${name}>`,
    )
    .join("");
}

function list(name: string, members: StackEvent[]): string {
  return `<${name}>${members.map((member) => `<member>${elements(member)}</member>`).join("")}</${name}>`;
}

function refusal(status: number, Code: string, Message: string): StandInReply {
  const error = elements({ Type: "Sender", Code, Message });
  return xml(status, `<ErrorResponse><Error>${error}</Error></ErrorResponse>`);
}

function xml(status: number, body: string): StandInReply {
  return { status, headers: { "content-type": "text/xml" }, body };
}
