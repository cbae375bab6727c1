import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsXrayServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsXrayServer, { open: () => openFixture(20), sharesClient: true });

describeStopping("aws-xray", () => openFixture(20));
