import { CondaEnvironment } from "./conda.ts";

const NEWEST_LTS = 26;

const environment = new CondaEnvironment(`node-${NEWEST_LTS}`, [`nodejs=${NEWEST_LTS}`]);

export function newestNodeMissing(): string | undefined {
  return environment.missing();
}

/** The path of the newest Node LTS, which the first call installs. */
export function newestNode(): Promise<string> {
  return environment.program("node");
}
