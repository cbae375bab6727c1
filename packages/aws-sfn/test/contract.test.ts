import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { awsSfnServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(awsSfnServer, {
  serviceName: "Step Functions",
  open: openFixture,
});

describeReplies(awsSfnServer, { open: () => openFixture(20) });
