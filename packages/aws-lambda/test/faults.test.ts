import { describeFaults, describeStopping } from "@faultline-mcp/testkit";
import { awsLambdaServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeFaults(awsLambdaServer, { open: openFixture });

describeStopping("aws-lambda", openFixture);
