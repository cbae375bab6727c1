import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { tempFolder } from "../environment.ts";
import { type Fault, type StandIn, type StandInRequest, startStandIn } from "../stand-in.ts";

/** Sees each request, and may replace the service's own reply, which `answer` gives. */
export type Interceptor = (request: StandInRequest, answer: () => Promise<Fault>) => Promise<Fault>;

/** One server's own connection to the shared stand-ins. */
export interface Channel {
  env: Record<string, string>;
  intercept: Interceptor;
  /** Takes out of a result what differs from channel to channel. */
  withoutChannelName(text: string): string;
  close(): void;
}

export interface FaultProxy {
  open(): Channel;
  close(): Promise<void>;
}

export const PASS_THROUGH: Interceptor = (_request, answer) => answer();

const CHANNEL_NAME = /channel-\d{5}/g;

/**
 * Lets many servers in this process share stand-ins, each with faults of its own. A request names
 * its channel in the path, as in `/channel-00001/issues`. The AWS SDK has one endpoint for a process, so
 * there the access key names it.
 */
export async function startFaultProxy(
  services: StandIn[],
  env: Record<string, string>,
): Promise<FaultProxy> {
  const channels = new Map<string, Channel>();
  const proxies = new Map<string, StandIn>();
  for (const service of services) {
    proxies.set(service.url, await startStandIn((request) => relay(service, channels, request)));
  }
  const folder = tempFolder();
  const credentials = join(folder.path, "credentials");
  const aws = proxies.get(env.AWS_ENDPOINT_URL ?? "");
  if (aws) {
    vi.stubEnv("AWS_ENDPOINT_URL", aws.url);
    vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", credentials);
  }
  let opened = 0;
  return {
    open() {
      const name = `channel-${String(++opened).padStart(5, "0")}`;
      const rerouted = Object.entries(env).map(([variable, value]) => [
        variable,
        value.replace(/http:\/\/127\.0\.0\.1:\d+/g, (url) => {
          const proxy = proxies.get(url);
          return proxy ? `${proxy.url}/${name}` : url;
        }),
      ]);
      const channel: Channel = {
        env: { ...Object.fromEntries(rerouted), AWS_PROFILE: name },
        intercept: PASS_THROUGH,
        withoutChannelName: (text) => text.replace(CHANNEL_NAME, "channel"),
        close: () => void channels.delete(name),
      };
      channels.set(name, channel);
      if (aws) writeProfiles(credentials, [...channels.keys()], env.AWS_SECRET_ACCESS_KEY);
      return channel;
    },
    async close() {
      await Promise.all([...proxies.values()].map((proxy) => proxy.close()));
      folder.close();
    },
  };
}

async function relay(
  service: StandIn,
  channels: Map<string, Channel>,
  request: StandInRequest,
): Promise<Fault> {
  const { url, headers } = request;
  const [name = ""] = `${url.pathname} ${headers.authorization}`.match(CHANNEL_NAME) ?? [];
  const proxy = `${url.origin}/${name}`;
  request.url = new URL(url.href.replace(proxy, service.url));
  const answer = async (): Promise<Fault> => {
    const reply = await service.answer(request);
    if (typeof reply === "string" || reply.json === undefined) return reply;
    const json = JSON.parse(JSON.stringify(reply.json).replaceAll(service.url, proxy));
    return { ...reply, json };
  };
  return channels.get(name)?.intercept(request, answer) ?? "reset";
}

function writeProfiles(path: string, names: string[], secret = "testing"): void {
  const profiles = names.map(
    (name) => `[${name}]\naws_access_key_id = ${name}\naws_secret_access_key = ${secret}\n`,
  );
  // Other channels may be reading the file.
  writeFileSync(`${path}.new`, profiles.join(""));
  renameSync(`${path}.new`, path);
}
