import { type Blocks, code, countOf, paragraph, quote } from "@faultline-mcp/core";
import type { ProgramState } from "../model.ts";
import { type DebugReport, describeLoss, type NewOutput, type SessionFacts } from "../report.ts";
import { breakpointList } from "./breakpoints.ts";
import { stopDetails, stopHeadline, threadsOf } from "./stop.ts";

const STILL_ATTACHING =
  "The process has not loaded the debugger yet. It does so when its main thread next runs Python code, so a sleep, a lock or a read has to return first.";

export function renderReport(report: DebugReport): Blocks {
  return [paragraph(headlineOf(report)), detailsOf(report), renderOutput(report)];
}

/** A report that also says what is being debugged, and with what. */
export function renderIntroduction(report: DebugReport): Blocks {
  const { session_id, target, cwd, caveman_mode, withheld_variables: withheld } = report;
  const folder = caveman_mode ? "" : `, in ${cwd}`;
  // A remote debugger's description has its address already.
  const subject = cwd ? `${target}${folder}, on ` : "";
  return [
    renderReport(report),
    paragraph(`Session ${session_id}: ${subject}${report.debugger}.`),
    report.only_test &&
      paragraph(
        `This run has only the failed test, ${code(report.only_test)}. restart_debug with all_tests: true runs them all.`,
      ),
    withheld &&
      paragraph(
        `Withheld from the program: ${withheld.join(", ")}. To pass one on, give its name in env.`,
      ),
  ];
}

export function renderOutput(
  report: SessionFacts & NewOutput,
  { canReadAgain = true } = {},
): Blocks {
  const { output, session_id, caveman_mode } = report;
  const readAgain = { tool: "get_debug_status", arguments: { session_id, output_offset: 0 } };
  const whole = canReadAgain ? readAgain : undefined;
  return (
    output?.trim() && [
      outputLabel(report),
      quote(output, { maxChars: caveman_mode ? 1000 : 4000, whole }),
    ]
  );
}

export function outputLabel({ output_dropped_chars: dropped }: NewOutput): Blocks {
  const gap = dropped
    ? `, without ${countOf(dropped, "character")} that were not kept, at […]`
    : "";
  return paragraph(`Output${gap}:`);
}

export function headlineOf(report: ProgramState & Pick<SessionFacts, "cwd">): string {
  switch (report.status) {
    case "stopped":
      return stopHeadline(report.stop, report.cwd);
    case "running":
      if (report.attaching) return STILL_ATTACHING;
      return report.threads
        ? "The program has not stopped: it is in a call that cannot be interrupted, and pauses when that returns."
        : `${describeLoss(report)}The program is running.`;
    case "waiting_for_input": {
      const prompt = report.prompt.trim() ? ` at ${code(report.prompt)}` : "";
      return `The program is waiting for input${prompt}. Answer with send_program_input.`;
    }
    case "exited":
      return report.signal
        ? `The program was killed by ${report.signal}.`
        : `The program exited with code ${report.exit_code}.`;
    case "disconnected":
      return `Disconnected: ${report.reason}`;
  }
}

function detailsOf(report: DebugReport): Blocks {
  if (report.status === "stopped") return stopDetails(report.stop, report);
  if (report.status === "running") return threadsOf(report.threads ?? [], report.cwd);
  const { unhit_breakpoints: unhit = [], cwd } = report;
  return unhit.length > 0 && [paragraph("Never hit:"), breakpointList(unhit, cwd)];
}
