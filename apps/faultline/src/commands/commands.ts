import { investigateCommand } from "./investigate.ts";

/** The commands that only the umbrella's bin has. */
export const commands = { investigate: investigateCommand };
