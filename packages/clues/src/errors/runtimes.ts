// What each runtime prints. Every pattern is tried on a trimmed line, and names its groups:
// type, message, file, line and name (the function's).
import type { Runtime } from "./error.ts";

export interface Syntax {
  runtime: Runtime;
  frames: RegExp[];
  /** Headlines in a form of its own. All runtimes share the usual `Type: message`. */
  headlines?: RegExp[];
  /** What stands before the headline of the error that caused the one above. */
  cause?: RegExp;
  /** What stands before the headline of the error that the one above caused. */
  effect?: RegExp;
  /** Other lines that belong to a trace. */
  filler?: RegExp;
  /** These match a frame's function or its file. */
  runtimeCode: RegExp;
  dependencyCode?: RegExp;
}

export const PYTHON: Syntax = {
  runtime: "python",
  frames: [
    // faulthandler leaves out the comma before `in`.
    /^File "(?<file>[^"]+)", line (?<line>\d+)(?:,? in (?<name>\S+))?/,
    /^File (?<file>\S+\.py):(?<line>\d+)(?:, in (?<name>[^\s(]+)|$)/,
  ],
  filler:
    /^(?:(?:\+ Exception Group )?Traceback \(most recent call last\)|During handling of the above exception|The above exception was the direct cause|\[Previous line repeated |[~^]+$)/,
  runtimeCode: /^<frozen |[\\/]lib(?:64)?[\\/]python\d|Python\d+\\Lib\\|^\/var\/runtime\//,
};

const JAVA: Syntax = {
  runtime: "java",
  frames: [
    /^at (?:[\w.@-]*\/){0,2}(?<name>[\w$]+\.[^\s(]+) ?\((?:(?<file>[\w$-]+\.[a-z]+|<generated>|SourceFile)|Native Method|Unknown Source)(?::(?<line>\d+))?\)/,
  ],
  cause: /^[Cc]aused by:/,
  filler: /^\.\.\. ?\d+ (?:more|common frames)/,
  runtimeCode: /^(?:javax?|jakarta|jdk|sun|com\.sun|kotlinx?|scala)\./,
  dependencyCode:
    /^(?:org\.(?:springframework|apache\.(?:catalina|coyote|tomcat|commons|http)|hibernate|eclipse|junit|postgresql)|com\.(?:amazonaws|fasterxml|google|mysql|zaxxer)|software\.amazon|io\.(?:netty|grpc)|reactor|okhttp3)\./,
};

const RUST: Syntax = {
  runtime: "rust",
  frames: [
    /^\d+: +(?:0x[\da-f]+ - )?(?<name><?\w+::.+)/,
    /^at (?<file>\S+\.rs):(?<line>\d+)(?::\d+)?$/,
  ],
  headlines: [
    /\bthread '[^']{0,100}' (?:\(\d+\) )?panicked at (?<file>[^\s':]{1,300}):(?<line>\d+):\d+:(?<message>.*)/,
    /\bthread '[^']{0,100}' panicked at '(?<message>.{1,1000})', (?<file>[^\s:]{1,300}):(?<line>\d+)/,
  ],
  filler: /^(?:[Ss]tack backtrace:$|note: (?:run with|Some details)|\d+: +(?:0x[\da-f]+ - )?\S+$)/,
  runtimeCode: /^<?(?:std|core|alloc|__rustc)::|^\/rustc\//,
};

const NODE: Syntax = {
  runtime: "node",
  frames: [
    /^at (?:async |new )?(?<name>[^\s(]+)(?: [^\s(]+){0,4} \((?<file>.+):(?<line>\d+):\d+\)/,
    /^at (?:async |new )?(?<name>[^\s(]+)(?: \[as \S+\])? \((?<file><anonymous>|native|index \d+|node:[\w/]+)\)/,
    /^at (?:async )?(?<file>[^\s\d]\S*):(?<line>\d+):\d+/,
  ],
  cause: /^(?:\[cause\]|cause):|^\[errors\]: \[/,
  filler: /^(?:\.\.\. \d+ lines matching|at (?:async )?<anonymous>|at \S+ \(.*\)[ {,]*$)/,
  runtimeCode: /^(?:node:|internal\/|<anonymous>$|native$|index \d|(?:file:\/\/)?\/var\/runtime\/)/,
};

const DOTNET: Syntax = {
  runtime: "dotnet",
  frames: [/^at (?<name>[A-Za-z_<][^\s(]*)\([^)]*\)(?: in (?<file>.+):line (?<line>\d+))?/],
  cause: /^--->|^Inner Exception \d+:/,
  filler: /^(?:--- End of |HResult=|Source=|StackTrace:$|Exception data:$|<---$)/,
  runtimeCode: /^(?:System|Microsoft)\./,
  dependencyCode: /^(?:Amazon|Npgsql|Newtonsoft|Polly|Dapper|StackExchange)\./,
};

export const GO: Syntax = {
  runtime: "go",
  // A frame is a call on one line and its file on the next.
  frames: [
    /^(?:created by )?(?<name>(?:[\w.-]+\/)*\w+\.(?:\(\*?[\w[\].]+\)\.)?[\w.[\]]+|panic)(?:\((?:(?:[{.]|0x)[^()]*)?\)| in goroutine \d+)$/,
    /^(?<file>\S+\.(?:go|s)):(?<line>\d+)(?: \+0x[\da-f]+(?: fp=.*)?| \(0x[\da-f]+\))?$/,
  ],
  headlines: [
    /^(?<type>panic|fatal error): (?<message>.+)/,
    /\s(?<type>panic)(?: serving \S{1,60})?: (?<message>.+)/,
  ],
  effect: /^(?=panic: )/,
  filler: /^(?:goroutine \d+ .*:$|\[signal |runtime stack:$|created by |\.\.\.\w+ frames elided)/,
  runtimeCode:
    /^(?:(?:runtime|testing|reflect|sync|net\/http)[./]|panic$)|\/go[\d.-]*\/(?:libexec\/)?src\/[a-z]+\//,
};

const RUBY: Syntax = {
  runtime: "ruby",
  frames: [
    /^(?:from |# )?(?<file>(?:[\w-]+ \([\w.]+\) )?\S+):(?<line>\d+):in [`'](?<name>[^']+)'(?!: )/,
    /^(?:from )?(?<file>\S+\.(?:rb|erb|haml|slim|rake)):(?<line>\d+)$/,
  ],
  headlines: [
    /(?<!\S)(?<file>\S{1,300}):(?<line>\d+):in [`'](?<name>[^']{1,200})': (?<message>.{0,2000}) \((?<type>[A-Z][\w:]{0,200})\)$/,
    // As Rails logs one.
    /(?<!\S)(?<type>[A-Z]\w{0,80}(?:(?:::[A-Z]\w{0,80}){1,6}|Error|Exception)) \((?!0x|\d+\))(?<message>.{1,2000})\):?$/,
  ],
  cause: /^(?=\S+:\d+:in [`'][^']+': )/,
  filler: /^\.\.\. \d+ levels/,
  runtimeCode: /^<internal:|\/lib\/ruby\/\d/,
  dependencyCode: /^[\w-]+ \(\d/,
};

const PHP: Syntax = {
  runtime: "php",
  frames: [/^#\d+ (?:(?<file>[^(]+)\((?<line>\d+)\)|\[internal function\]): (?<name>[^(]+)/],
  headlines: [
    // As Monolog, and so Laravel and Symfony, log one.
    /\[object\] \((?<type>[\w\\]{1,200})\(code: \w{1,20}\): (?<message>.{0,2000}) at (?<file>\S{1,300}):(?<line>\d+)\)/,
    /(?:^|Uncaught )(?<type>[A-Z][\w\\]{0,200})(?:: (?<message>.{0,2000}))? in (?<file>\S{1,300}\.php):(?<line>\d+)$/,
    /\b(?<type>(?:Fatal|Parse) error): {1,2}(?<message>\S.{0,2000}) in (?<file>\S{1,300}) on line (?<line>\d+)/,
  ],
  cause: /^\[previous exception\]/,
  effect: /^Next (?=[A-Z])/,
  filler:
    /^(?:(?:PHP )?Stack trace:$|\[stacktrace\]$|#\d+ \{main\}|thrown in \S+ on line|"\} ?(?:\[\])?$)/,
  runtimeCode: /^\[internal/,
};

/** Where two runtimes' frames look alike, the stricter pattern comes first. */
export const RUNTIMES: readonly Syntax[] = [PYTHON, JAVA, RUST, NODE, DOTNET, GO, RUBY, PHP];
