import { existsSync } from "node:fs";
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { FaultlineError } from "@faultline-mcp/core";
import { errorCode } from "@faultline-mcp/core/internal";
import { Mirror, type SkippedFile } from "./folder/mirror.ts";
import { NOTE_EXTENSIONS } from "./folder/read.ts";
import { changeNoteFile, type NoteWrite, writeNoteFile } from "./folder/write.ts";
import { leavesRoot, nearIds } from "./notes/ids.ts";
import { isBug, type Note, parseNote } from "./notes/note.ts";
import { SECTION_TITLES } from "./notes/section-names.ts";
import { type NoteMatch, searchNotes } from "./search/confidence.ts";
import { type Field, SearchIndex } from "./search/search-index.ts";

const BOOSTS = {
  title: 2.5,
  symptom: 1,
  library: 0.9,
  tags: 0.8,
  rootCause: 0.7,
  fix: 0.4,
  prevention: 0.4,
  discovered: 0.1,
  fileName: 0.3,
};

interface Options {
  root: string;
  /** Whether the user named the folder, so that a missing one may be a typo. */
  isNamed: boolean;
  holdsCredential(text: string): boolean;
}

/** The notes under one folder. Reads see the folder as it was at the last `refresh`. */
export class KnowledgeBase {
  readonly root: string;
  readonly holdsCredential: Options["holdsCredential"];
  readonly #isNamed: boolean;
  readonly #notes = new Map<string, Note>();
  readonly #index = new SearchIndex<Note>();
  readonly #mirror: Mirror;

  constructor({ root, isNamed, holdsCredential }: Options) {
    this.holdsCredential = holdsCredential;
    this.#isNamed = isNamed;
    this.root = resolve(root);
    this.#mirror = new Mirror(this.root, {
      set: async (id, text) => {
        const note = await parseNote(id, text);
        this.#notes.set(id, note);
        this.#index.set(id, note, fieldsOf(note));
      },
      delete: (id) => {
        this.#notes.delete(id);
        this.#index.delete(id);
      },
    });
  }

  get notes(): Note[] {
    return [...this.#notes.values()];
  }

  get skipped(): SkippedFile[] {
    return this.#mirror.skipped;
  }

  /** Picks up changes before a read. A named folder that is missing must not pass for an empty one. */
  async refresh(): Promise<void> {
    await this.refreshForWriting();
    if (this.#isNamed && !existsSync(this.root)) {
      throw new FaultlineError(
        "not_configured",
        `The knowledge base ${this.root} does not exist. Check --brain-path or BRAIN_PATH. To start a new one there, create the folder or file a note.`,
      );
    }
  }

  /** The first write creates the folder, so here it may be missing. */
  async refreshForWriting(alsoChanged?: readonly string[]): Promise<void> {
    try {
      await this.#mirror.sync(alsoChanged);
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      const cause = code === "ENOTDIR" ? "is not a folder" : `cannot be read (${code})`;
      throw new FaultlineError(
        "not_configured",
        `The knowledge base ${this.root} ${cause}. Set --brain-path or BRAIN_PATH to a folder of Markdown notes.`,
      );
    }
  }

  search(query: string, accept: (note: Note) => boolean): NoteMatch[] {
    return searchNotes(this.#index, query, accept);
  }

  /** Takes an id, with or without its extension, or the file's full path. Never touches the disk. */
  get(idOrPath: string): Note {
    const path = isAbsolute(idOrPath)
      ? relative(this.root, idOrPath).replaceAll(sep, "/")
      : idOrPath;
    const id = this.#notes.has(path) ? path : posix.normalize(path.replaceAll("\\", "/"));
    if (id.split("/")[0] === ".." || isAbsolute(id)) throw leavesRoot("id", idOrPath);
    const note = ["", ...NOTE_EXTENSIONS]
      .map((extension) => this.#notes.get(id + extension))
      .find(Boolean);
    if (note) return note;
    const skipped = this.skipped.find(({ file }) => file === id);
    if (skipped)
      throw new FaultlineError("invalid_input", `${id} is not indexed: ${skipped.reason}.`);
    const near = nearIds(id, [...this.#notes.keys()]);
    const advice =
      near.length > 0 ? `Nearest: ${near.join(", ")}` : "list_documents shows every id.";
    throw new FaultlineError(
      "not_found",
      `No note ${JSON.stringify(id)} in ${this.root}. ${advice}`,
    );
  }

  /** Writes a note and indexes it. Returns whether it replaced one. */
  async save(note: NoteWrite, signal: AbortSignal): Promise<boolean> {
    const replaced = await writeNoteFile(this.root, note, signal);
    await this.refreshForWriting([note.id]);
    return replaced;
  }

  /** Changes a note's text and indexes it again. */
  async change(
    id: string,
    change: (saved: string) => Promise<string>,
    signal: AbortSignal,
  ): Promise<void> {
    await changeNoteFile(this.root, id, change, signal);
    await this.refreshForWriting([id]);
  }

  close(): Promise<void> {
    return this.#mirror.close();
  }
}

function fieldsOf(note: Note): Field[] {
  return [
    { text: note.title, boost: BOOSTS.title },
    { text: note.aliases?.join("\n") ?? "", boost: BOOSTS.title },
    { text: note.description ?? "", boost: BOOSTS.symptom },
    { text: note.library ?? "", boost: BOOSTS.library },
    { text: note.tags.join("\n"), boost: BOOSTS.tags },
    { text: posix.parse(note.id).name.replaceAll("-", " "), boost: BOOSTS.fileName },
    ...(isBug(note) ? sectionFields(note) : [{ text: note.body, boost: BOOSTS.symptom }]),
  ];
}

/** Text outside the template's sections counts as much as a root cause. */
function sectionFields({ sections }: Note): Field[] {
  return sections.map(({ name, heading, text }) => ({
    text: name && heading === SECTION_TITLES[name] ? text : `${heading}\n${text}`,
    boost: BOOSTS[name ?? "rootCause"],
  }));
}
