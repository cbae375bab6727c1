import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { awsMetricsServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";

describeContract(awsMetricsServer, { serviceName: "CloudWatch", open: openFixture });

describeReplies(awsMetricsServer, { open: openFixture });
