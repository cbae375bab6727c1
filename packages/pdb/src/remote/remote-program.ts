import { abbreviate } from "@faultline-mcp/core";
import { messageOf } from "@faultline-mcp/core/internal";
import type { Breakpoint, ProgramState, Stop } from "../model.ts";
import type { Peer } from "./dial.ts";
import type { ActiveBreakpoint, Dialect } from "./dialect.ts";
import { Guest } from "./guest.ts";
import { PathMap, type PathMapping } from "./paths.ts";
import { PlainPdb } from "./plain.ts";
import { PAUSE, PROMPT, RPDB_EXITED, withoutStopLines } from "./protocol.ts";
import type { Wire } from "./wire.ts";

/** How long a pdb that should be at its prompt, or about to be, is given to answer. */
export const ANSWER_MS = 2000;

/**
 * Follows the program at the other end. Exchanges with it run one after another and outlive the
 * calls that began them, so that a call which gives up leaves no reply to be taken for another's.
 */
export class RemoteProgram {
  state: ProgramState = { status: "running" };
  breakpoints: readonly Breakpoint[];
  python: string | undefined;
  /** Whether a step or a pause of ours has yet to reach its stop. */
  owesStop = false;
  /** Absent until the first prompt. */
  dialect: Dialect | undefined;
  /** Settles when every exchange so far has. */
  idle: Promise<unknown> = Promise.resolve();
  readonly #peer: Peer;
  readonly #wire: Wire;
  readonly #paths: PathMap;
  #answerDue = 0;

  constructor(peer: Peer, pathMap: readonly PathMapping[], breakpoints: readonly Breakpoint[]) {
    this.#peer = peer;
    this.#wire = peer.wire;
    this.breakpoints = breakpoints;
    this.#paths = new PathMap(pathMap, ({ local, remote }) =>
      this.#wire.note(`guessed that the target's ${remote} is ${local}`),
    );
    void this.#wire.closed.then(() => this.#onClose());
    if (peer.isRpdb || PROMPT.test(peer.wire.unread)) this.#expectAnswer();
    this.#watch(() => this.#meet(), true);
  }

  get isOver(): boolean {
    return this.state.status === "exited" || this.state.status === "disconnected";
  }

  exchange<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.idle.then(work);
    this.idle = result.catch(() => undefined);
    return result;
  }

  /**
   * Reads the stop again after unexpected output: a person at the terminal may have stepped.
   * Returns how long to wait before calling the program running, as a stop may be on its way.
   */
  refresh(): number {
    if (this.state.status === "stopped" && this.#wire.hasNews && !this.#wire.isClosed) {
      this.#expectAnswer();
      this.#watch(async () => undefined, false);
    }
    return this.state.status === "running" ? Math.max(0, this.#answerDue - performance.now()) : 0;
  }

  resume(text: string): void {
    this.#wire.send(text);
    this.owesStop = !text.startsWith("c");
    this.#answerDue = 0;
    this.#watch(() => this.#wire.see(PROMPT), !this.owesStop);
  }

  pause(): void {
    this.#wire.send(PAUSE);
    this.owesStop = true;
  }

  /** Returns the stop in our paths. */
  stoppedAt(remote: Stop): Stop {
    const stop = this.#paths.localStop(remote);
    this.owesStop = false;
    if (!this.isOver) this.state = { status: "stopped", stop };
    return stop;
  }

  async setBreakpoints(dialect: Dialect, breakpoints: readonly Breakpoint[]): Promise<void> {
    const placed = await dialect.setBreakpoints(
      breakpoints.map(({ file, ...item }) => ({
        ...item,
        file: file && this.#paths.toRemote(file),
        text: file && item.line ? this.#paths.evidence(file, item.line) : undefined,
      })),
    );
    this.breakpoints = breakpoints;
    this.#update(placed);
  }

  #update(placed: ActiveBreakpoint[]): void {
    this.breakpoints = this.breakpoints.flatMap((item) => {
      const found = placed.find(({ id }) => id === item.id);
      if (found && item.file && item.line) this.#paths.learn(item.file, found.file);
      return found ? [{ ...item, hits: found.hits }] : [];
    });
  }

  #expectAnswer(): void {
    this.#answerDue = performance.now() + ANSWER_MS;
  }

  #watch(arrival: () => Promise<unknown>, continued: boolean): void {
    if (!this.isOver) this.state = { status: "running" };
    void this.exchange(async () => {
      try {
        await arrival();
        const seen = await this.dialect?.describe(continued);
        if (!seen) return;
        this.python = seen.python;
        this.#update(seen.breakpoints);
        this.stoppedAt(seen.stop);
      } catch (error) {
        if (this.#wire.isClosed) return this.#onClose();
        this.state = { status: "disconnected", reason: `${messageOf(error)} We have detached.` };
        this.#wire.send("continue");
        this.#wire.release();
      }
    });
  }

  async #meet(): Promise<void> {
    const wire = this.#wire;
    if (this.#peer.answersToken) wire.output.add(await this.#textToPrompt());
    await wire.see(PROMPT);
    this.#expectAnswer();
    // rpdb sends the program's output too, so even its first `(Pdb)` may be printed text.
    wire.output.add(withoutStopLines(await wire.readToTruePrompt()));
    const guest = await Guest.send(wire);
    if (typeof guest === "string") {
      const said = abbreviate(guest, 120);
      wire.note(`in plain-text mode, as this pdb did not take our helper code: ${said}`);
    }
    const dialect = typeof guest === "string" ? new PlainPdb(wire) : guest;
    this.dialect = dialect;
    // One by one, as they may have been meant for another program.
    const wanted = this.breakpoints;
    this.breakpoints = [];
    for (const item of wanted) {
      await this.setBreakpoints(dialect, [...this.breakpoints, item]).catch((error) =>
        wire.note(`breakpoint ${item.id} was not set. ${messageOf(error)}`),
      );
    }
  }

  async #textToPrompt(): Promise<string> {
    const { before, match } = await this.#wire.read(PROMPT);
    return withoutStopLines(before + match[0]);
  }

  #lostBreakpoints(): string {
    const ids = this.breakpoints.map(({ id }) => id);
    if (ids.length === 0) return "";
    const names = `${ids.length > 1 ? "Breakpoints" : "Breakpoint"} ${ids.join(", ")}`;
    return ` ${names} can no longer stop it, until restart_debug connects again.`;
  }

  #onClose(): void {
    if (this.isOver) return;
    const exit = this.#peer.isRpdb ? this.#wire.cut(RPDB_EXITED) : null;
    this.state = exit
      ? { status: "exited", exit_code: Number(exit[1]) }
      : {
          status: "disconnected",
          reason: `${this.#wire.address} closed the connection. The program has ended, or its debugger has let go.${this.#lostBreakpoints()}`,
        };
  }
}
