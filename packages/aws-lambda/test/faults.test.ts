import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsLambdaServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsLambdaServer, { open: openFixture, sharesClient: true });

describeStopping("aws-lambda", openFixture);
