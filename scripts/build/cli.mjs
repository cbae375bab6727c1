#!/usr/bin/env node
// Each bin's cli.js. Node 22 and later can cache compiled code, for what is imported after this call.
import module from "node:module";

module.enableCompileCache?.();
await import("./main.js");
