import type { Aws, AwsTarget } from "@faultline-mcp/aws";
import type { Call, Failure, TimeRange } from "@faultline-mcp/core";
import type { Change } from "../change.ts";
import type { Resource } from "../resource.ts";

/** Where and when one call looks. */
export interface Search {
  aws: Aws;
  call: Call;
  target: Partial<AwsTarget>;
  range: TimeRange;
}

/** What a resource's own service says of it. Its changes may reach beyond the range. */
export interface History {
  /** With its service and ARN. */
  resource: Resource;
  changes: Change[];
  /** ARNs. */
  roles: string[];
  /** A function's aliases as they are now, such as `live -> 42`. */
  aliases?: string[];
  /** The names of a function and of its aliases, each of which has its own triggers. */
  invokedAs?: string[];
  /** Whether its settings name this secret or parameter. */
  refersTo?(other: Resource): boolean;
  /** Why a part of it is missing. */
  failure?: Failure;
}
