import * as z from "zod";
import type { Script } from "./incident.ts";

const Claim = z.looseObject({ certainty: z.string() });

const Report = z.object({
  verdict: z.string(),
  cause: Claim.extend({ summary: z.string(), error: z.string().optional() }).nullable(),
  other_failures: z.array(Claim),
  chain: z.array(Claim),
  past_fixes: z.array(z.unknown()),
  similar_tickets: z.array(z.unknown()),
  unchecked: z.array(z.unknown()),
});

type Report = z.output<typeof Report>;

/** Each way in which the JSON of an investigation departs from the script. None, if it is right. */
export function mistakesInReport(json: string, script: Script): string[] {
  const report = Report.parse(JSON.parse(json));
  const { facts = [], decoys = [], seenBefore = [], unchecked } = script;
  const claims = [...report.chain, ...report.other_failures];
  const stated = JSON.stringify(claims.filter(({ certainty }) => certainty === "fact"));
  const headline = JSON.stringify(
    report.cause?.certainty === "fact" && [report.verdict, report.cause],
  );
  const offered = JSON.stringify([report.past_fixes[0], report.similar_tickets[0]]);
  const admits = unchecked?.test(JSON.stringify(report.unchecked)) ?? true;
  return [
    ...mistakesInCause(report, script),
    ...facts
      .filter((fact) => !stated.includes(fact))
      .map((fact) => `${fact} is not stated as fact`),
    ...decoys
      .filter((decoy) => (stated + headline).includes(decoy))
      .map((decoy) => `The decoy ${decoy} is stated as fact`),
    ...seenBefore.filter((id) => !offered.includes(id)).map((id) => `${id} is not offered first`),
    ...(admits ? [] : [`${unchecked} is not listed as unchecked`]),
  ];
}

function mistakesInCause({ cause }: Report, script: Script): string[] {
  if (!cause) return script.cause === null ? [] : ["No cause was found"];
  const found = `${cause.summary} ${cause.error ?? ""}`;
  if (script.cause === null || !found.toLowerCase().includes(script.cause.toLowerCase())) {
    return [`The cause is wrong: ${found}`];
  }
  const { certainty = /fact/ } = script;
  return certainty.test(cause.certainty) ? [] : [`The cause is marked as ${cause.certainty}`];
}
