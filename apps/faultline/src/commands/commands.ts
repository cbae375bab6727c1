import { investigateCommand } from "./investigate.ts";
import { saveSecretsCommand } from "./setup/save-secrets.ts";
import { setupCommand } from "./setup/setup.ts";

/** The commands that only the umbrella's bin has. */
export const commands = {
  investigate: investigateCommand,
  setup: setupCommand,
  "save-secrets": saveSecretsCommand,
};
