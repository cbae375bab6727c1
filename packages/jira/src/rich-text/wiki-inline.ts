import { codeSpan } from "@faultline-mcp/core/internal";
import { link } from "./pieces.ts";

type Rule = [pattern: RegExp, convert: (first: string, second: string) => string];

// Each pattern has two groups, and stops at its own opening sign or a bound, so time is linear.
// Italics, strikes and the like are left as they are: their signs are common in names and flags.
const RULES: Rule[] = [
  [/(?<![\w$])\{\{(?!\s)(?:\{\})?((?:[^{}]|\{[^{}]+\}){1,500})(\{\})?\}\}/, codeSpan],
  [/\[(?:([^[\]|]{0,300})\|)?((?:https?|mailto):[^\s[\]|]+)(?:\|[^[\]]*)?\]/, link],
  [/(?<!\w)\[~(accountid:)?(\w[\w.@:+-]*)\]/, (_, user) => `@${user}`],
  [/(?<!\S)\[(\^)(\w[^[\]\\]{0,200}\.\w{1,8})\]/, (_, name) => `[attachment: ${name}]`],
  [
    /(?<![^\s|])!([^\s!|][^!|]{0,300}\.(?:png|jpe?g|gif|webp|svg|PNG|JPE?G|GIF))(\|[^!]{0,200})?!/,
    (name) => (/^https?:/.test(name) ? `![](${name})` : `[attachment: ${name}]`),
  ],
  [/(?<![$\\])\{(color)(:[#\w]{1,20})?\}/, () => ""],
  [
    /(?<![^\s|])\*([\p{L}\p{N}][^*]{0,200})(?<=[\p{L}\p{N}:!?])(\*)(?![^\s.,:;!?|])/u,
    (text) => `**${wikiInline(text)}**`,
  ],
];

const ANY_RULE = new RegExp(RULES.map(([{ source }]) => `(${source})`).join("|"), "gu");
const GROUPS_PER_RULE = 3;

/** Converts one line in one pass, so that what is inside monospace or a link stays as it is. */
export function wikiInline(line: string): string {
  return line.replace(ANY_RULE, (whole: string, ...groups: (string | undefined)[]) => {
    const index = groups.findIndex((group) => group !== undefined);
    const convert = RULES[index / GROUPS_PER_RULE]?.[1];
    return convert?.(groups[index + 1] ?? "", groups[index + 2] ?? "") ?? whole;
  });
}
