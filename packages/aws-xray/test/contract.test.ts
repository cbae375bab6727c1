import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { awsXrayServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(awsXrayServer, { serviceName: "X-Ray", open: openFixture });

describeReplies(awsXrayServer, { open: () => openFixture(20) });
