import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsMetricsServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsMetricsServer, { open: openFixture, sharesClient: true });

describeStopping("aws-metrics", openFixture);
