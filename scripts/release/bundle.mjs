// Packs the built umbrella for Claude Desktop, as dist/faultline.mcpb or the file that is named.
import { join } from "node:path";
import { packExtension } from "@anthropic-ai/mcpb";
import { ROOT } from "../workspace.mjs";
import { importContents, stage } from "./stage.mjs";

const [outputPath = join(ROOT, "dist/faultline.mcpb")] = process.argv.slice(2);
const extensionPath = join(ROOT, "dist/bundle");

const { bundleFiles } = await importContents();
stage(extensionPath, bundleFiles());
// It validates the manifest first, and says what is wrong.
if (!(await packExtension({ extensionPath, outputPath }))) process.exit(1);
