import { productOf, runBin } from "@faultline-mcp/core";
import manifest from "../package.json" with { type: "json" };
import { servers } from "./servers.ts";

await runBin(productOf(manifest, ...servers));
