import { productOf, runBin } from "@faultline-mcp/core";
import manifest from "../package.json" with { type: "json" };
import { awsSfnServer } from "./server.ts";

await runBin(productOf(manifest, awsSfnServer));
