import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { awsChangesServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(awsChangesServer, { serviceName: "AWS", open: openFixture });

describeReplies(awsChangesServer, { open: openFixture });
