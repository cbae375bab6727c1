import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { awsLogsServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(awsLogsServer, {
  serviceName: "CloudWatch Logs",
  open: openFixture,
});

describeReplies(awsLogsServer, { open: () => openFixture(20) });
