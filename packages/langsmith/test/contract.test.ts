import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { langSmithServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(langSmithServer, {
  serviceName: "LangSmith",
  open: () => openFixture("v2"),
});

describeReplies(langSmithServer, { open: () => openFixture("v2", 20) });
