import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));

/** With these, no model is downloaded, or read from the user's cache. */
export const NO_MODEL_ENV = { HF_ENDPOINT: "http://127.0.0.1:1", FAULTLINE_CACHE_DIR: devNull };

/** With these, nothing finds real credentials or reaches beyond loopback. */
export const SEALED_ENV = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ACCESS_KEY_ID: "testing",
  AWS_SECRET_ACCESS_KEY: "testing",
  AWS_ENDPOINT_URL: "http://127.0.0.1:1",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  ...NO_MODEL_ENV,
};

export interface TempFolder {
  path: string;
  close(): void;
}

export function tempFolder(): TempFolder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "faultline-")));
  return { path, close: () => rmSync(path, { recursive: true, force: true }) };
}
