import { productOf, runBin } from "@faultline-mcp/core";
import manifest from "../package.json" with { type: "json" };
import { awsLambdaServer } from "./server.ts";

await runBin(productOf(manifest, awsLambdaServer));
