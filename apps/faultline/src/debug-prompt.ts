import { fence, groupBy, type Prompt, type Toolbox } from "@faultline-mcp/core/internal";
import { WORKFLOW } from "./workflow.ts";

export const debugPrompt: Prompt = {
  name: "debug",
  title: "Debug a failure",
  description: "Go from a clue to its cause, reproduce it, fix it, and record the fix.",
  arguments: { clue: "An alarm, name, ticket, ARN, link, id, stack trace or a few words." },
  text: ({ clue }, toolbox) =>
    [
      WORKFLOW.trim(),
      ...whatIsOff(toolbox),
      clue?.trim()
        ? `The clue:\n\n${fence(clue.trim())}`
        : "Take the clue from our conversation, or ask me for one.",
    ].join("\n\n"),
};

function whatIsOff(toolbox: Toolbox): string[] {
  const off = toolbox.known.flatMap(({ tool: { name } }) => {
    const fix = toolbox.whyOff(name);
    return fix && WORKFLOW.includes(`\`${name}\``) ? { name, fix } : [];
  });
  return groupBy(off, ({ fix }) => fix).map((group) => {
    const names = group.map(({ name }) => `\`${name}\``).join(", ");
    return `Off on this server, so do without: ${names}. For the user: ${group[0].fix}`;
  });
}
