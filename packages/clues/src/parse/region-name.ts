/** An alarm's mail and SNS name the region as the console does: `EU (Ireland)`. */
const REGION_NAME =
  /\b(?:East|West|EU|Europe|Pacific|America|Canada|Africa|Israel|Mexico) \([^()\n]{3,20}\)/;
const REGIONS: Record<string, string> = {
  "N. Virginia": "us-east-1",
  Ohio: "us-east-2",
  "N. California": "us-west-1",
  Oregon: "us-west-2",
  "Canada (Central)": "ca-central-1",
  "Mexico (Central)": "mx-central-1",
  Calgary: "ca-west-1",
  Paulo: "sa-east-1",
  Ireland: "eu-west-1",
  London: "eu-west-2",
  Paris: "eu-west-3",
  Frankfurt: "eu-central-1",
  Zurich: "eu-central-2",
  Stockholm: "eu-north-1",
  Milan: "eu-south-1",
  Spain: "eu-south-2",
  Tokyo: "ap-northeast-1",
  Seoul: "ap-northeast-2",
  Osaka: "ap-northeast-3",
  Singapore: "ap-southeast-1",
  Sydney: "ap-southeast-2",
  Jakarta: "ap-southeast-3",
  Melbourne: "ap-southeast-4",
  Mumbai: "ap-south-1",
  Hyderabad: "ap-south-2",
  "Hong Kong": "ap-east-1",
  Bahrain: "me-south-1",
  UAE: "me-central-1",
  "Tel Aviv": "il-central-1",
  "Cape Town": "af-south-1",
};

/** The region that a text names in that way, if it is a known one. */
export function regionNamedIn(text: string): string | undefined {
  const [shown = ""] = REGION_NAME.exec(text) ?? [];
  return Object.entries(REGIONS).find(([place]) => shown.includes(place))?.[1];
}
