import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsEcsServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsEcsServer, { open: () => openFixture(20), sharesClient: true });

describeStopping("aws-ecs", () => openFixture(20));
