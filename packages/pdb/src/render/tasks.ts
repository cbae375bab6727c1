import { abbreviate, type Blocks, countOf, paragraph, quote } from "@faultline-mcp/core";
import type { Stop } from "../model.ts";
import { stackLines } from "./stack.ts";

type Task = NonNullable<Stop["tasks"]>[number];

export function tasksOf({ tasks = [], more_tasks }: Stop, cwd: string | undefined): Blocks {
  const lines = tasks.flatMap((task) => [headingOf(task), ...stackLines(task.stack, { cwd })]);
  const more = more_tasks
    ? [`… and ${countOf(more_tasks, "more task")}, which \`task\` lists`]
    : [];
  return (
    tasks.length > 0 && [
      paragraph("asyncio tasks, which the command `task NAME` enters:"),
      quote([...lines, ...more].join("\n"), { madeFrom: tasks }),
    ]
  );
}

function headingOf({ name, alike, unretrieved, running, awaits }: Task): string {
  const subject = alike ? `${name} (and ${alike} more like it)` : name;
  if (unretrieved) return `${subject} raised ${abbreviate(unretrieved, 200)}, never retrieved`;
  if (running) return `${subject} is running`;
  return `${subject} waits${awaits ? ` for ${awaits.join(", ")}` : ""}`;
}
