export type Severity = "error" | "warning";
export type Level = Severity | "info";

/** What one log event says about itself. */
export interface LogLine {
  /** Absent when nothing in the event shows one. */
  level?: Level;
  /** Whether the event states its level, which makes it the start of a record. */
  isMarked: boolean;
  /** The message without its time and level, with any stack trace. */
  text: string;
  /** Set where the event's kind is known without comparing it with others. */
  template?: string;
}

const NAMES: Record<Level, string> = {
  error: "error err eror fatal ftl critical crit severe panic dpanic alert emerg emergency fail",
  warning: "warning warn wrn",
  info: "info information informational inf notice log debug dbug dbg trace trce verbose fine",
};

const LEVELS = new Map(
  (["error", "warning", "info"] as const).flatMap((level) =>
    NAMES[level].split(" ").map((name) => [name, level] as const),
  ),
);

export const LEVEL_NAMES = [...LEVELS.keys()];

export function levelNamed(name: string): Level | undefined {
  return LEVELS.get(name.toLowerCase());
}

const LETTERS: Record<string, Level> = { I: "info", W: "warning", E: "error", F: "error" };

/** As glog and MongoDB write levels. */
export function levelLettered(letter: string): Level | undefined {
  return letter.length === 1 ? LETTERS[letter] : undefined;
}

/** Syslog counts down from 7, pino and bunyan count up in tens, Monolog and Google in hundreds. */
export function levelNumbered(level: number): Level {
  if (level < 10) return level <= 3 ? "error" : level === 4 ? "warning" : "info";
  const [warning, error] = level < 100 ? [40, 50] : [300, 400];
  return level >= error ? "error" : level >= warning ? "warning" : "info";
}

/** A request answered with 5xx. Its status and route are its kind; patterns would mask both. */
export function failedRequest(status: string, method: string, target: string): LogLine {
  const [path = ""] = target.replace(/^\w+:\/\/[^/]*/, "").split(/[?#]/, 1);
  const route = path
    .split("/")
    .map((part, index) => (index <= 3 && /^(?:[a-z_.-]*|v\d)$/i.test(part) ? part : "<*>"))
    .join("/");
  const template = ["HTTP", status, method, route].filter(Boolean).join(" ");
  return { level: "error", isMarked: true, text: template, template };
}

/**
 * Matches the events that may be errors or warnings, for filtering on the server. It keeps to what
 * filter patterns, Logs Insights and JavaScript all read alike: no groups, flags, quotes or spaces.
 */
export const MAY_BE_FAILURE = new RegExp(
  [
    "ERR|EROR|[Ee]rr[^a-z]|[Ee]rror|WA?RN|[Ww]arn|FATAL|FTL|[Ff]atal|CRIT|[Cc]rit|SEVERE|PANIC",
    String.raw`[Pp]anic|EMERG|emerg|ALERT|alert|FAIL|[Ff]ail|[Ee]xception|Traceback|Caused\sby`,
    String.raw`Unable\sto|Could\snot|Cannot|Unhandled|Segmentation|Killed|timed\sout|[Ss]tatus.?:\s?.?timeout`,
    String.raw`^[EWF]\d{4}\s|level.:\s?[0-4][^0-9]|level.:\s?[3-6]\d|\s5\d\d\s`,
    String.raw`[Ss]tatus\w*.?[:=]\s?.?5\d\d|response_code.?[:=]\s?.?5\d\d|[^a-z]s.:.[EWF][^A-Za-z]`,
    String.raw`\s5\d\d[^\w.]|\s5\d\d$|refused|deadline\sexceeded|ECONN|TIMEOUT|[Oo]ut\sof\smemory`,
    String.raw`reset\sby\speer|i.o\stimeout|handshake\stimeout|Timeout\sexceeded|[Nn]o\ssuch\shost|[Nn]o\sroute`,
    String.raw`[Nn]o\sspace\sleft|many\sopen\sfiles|not\sauthorized|x509|CrashLoop|ETIMEDOUT|ENOTFOUND|EADDR|EAI_`,
  ].join("|"),
);
