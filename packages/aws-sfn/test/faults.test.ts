import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsSfnServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsSfnServer, { open: () => openFixture(20), sharesClient: true });

describeStopping("aws-sfn", () => openFixture(20));
