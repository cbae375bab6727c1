import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsChangesServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsChangesServer, { open: openFixture, sharesClient: true });

describeStopping("aws-changes", openFixture);
