import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { errorCode } from "@faultline-mcp/core/internal";
import { REPOSITORY } from "./environment.ts";

/** Long enough for a first run, which installs. */
export const INSTALL_TIMEOUT_MS = 10 * 60_000;

/** Programs from conda-forge, installed into `.cache/` when a suite first needs them. */
export class CondaEnvironment {
  readonly #name: string;
  readonly #packages: string[];
  readonly #folder: string;

  constructor(name: string, packages: string[]) {
    this.#name = name;
    this.#packages = packages;
    this.#folder = join(REPOSITORY, ".cache", name);
  }

  /** Why it cannot be had here, for `describeSuite`. */
  missing(): string | undefined {
    if (existsSync(this.#folder) || !spawnSync("micromamba", ["--version"]).error) return undefined;
    return `micromamba, which installs ${this.#name}, is not on the PATH`;
  }

  async program(name: string): Promise<string> {
    if (!existsSync(this.#folder)) await this.#install();
    return join(this.#folder, "bin", name);
  }

  /** Each caller installs into its own folder and the first to finish links it, so no lock can go stale. */
  async #install(): Promise<void> {
    await mkdir(dirname(this.#folder), { recursive: true });
    const scratch = await mkdtemp(`${this.#folder}-`);
    const options = ["-qy", "-p", join(scratch, "env"), "--override-channels", "-c", "conda-forge"];
    try {
      await promisify(execFile)("micromamba", ["create", ...options, ...this.#packages]);
      await symlink(join(basename(scratch), "env"), this.#folder);
    } catch (error) {
      await rm(scratch, { recursive: true, force: true });
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}
