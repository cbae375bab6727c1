import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, it } from "vitest";
import { describeOnFrameworks } from "./frameworks.ts";
import { isAlive, type Workspace, workspace } from "./workspace.ts";

const DJANGO = {
  "manage.py": `import os, sys
from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")
    execute_from_command_line(sys.argv)
`,
  "shop/__init__.py": "",
  "shop/settings.py": `SECRET_KEY = "x"
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "shop.urls"
INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
`,
  "shop/urls.py": `from django.urls import path

def price(request, item):
    prices = {"tea": 3}
    return prices[item]

urlpatterns = [path("price/<item>", price)]
`,
  "shop/tests.py": `from django.contrib.auth.models import Group
from django.test import TestCase

class Groups(TestCase):
    def test_a_passes(self):
        Group.objects.create(name="a")

    def test_b_fails(self):
        Group.objects.create(name="b")
        self.assertEqual(Group.objects.count(), 2)
`,
};

const FASTAPI = `from fastapi import FastAPI

app = FastAPI()

@app.get("/price/{item}")
async def price(item: str):
    prices = {"tea": 3}
    return prices[item]
`;

const CELERY = `import os, sys, threading
from celery import Celery

os.makedirs("queue", exist_ok=True)
folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], "queue")
app = Celery("main", broker="filesystem://", broker_transport_options=folders)

@app.task(name="halve")
def halve(n):
    return n / 2

halve.delay(8)
app.worker_main(["worker", "--pool=prefork", "--concurrency=2", "--without-mingle", "--without-gossip"])
`;

const CLICK = `import click

@click.command()
@click.argument("count", type=int)
def share(count):
    click.echo(10 / count)

share()
`;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Asks until the server is up, and returns the stop that the request leads to. */
async function stopOfRequest({ client }: Workspace, port: number) {
  const ask = (): Promise<number> =>
    fetch(`http://127.0.0.1:${port}/price/milk`).then(({ status }) => status);
  let answer: Promise<number> | undefined;
  for (;;) {
    answer ??= ask().catch(() => {
      answer = undefined;
      return 0;
    });
    const text = await client.text("get_debug_status", { wait_seconds: 0.3 });
    if (!text.startsWith("The program is running")) return { text, answer };
  }
}

const pidIn = (text: string): number => Number(/child process (\d+)/.exec(text)?.[1]);

describeOnFrameworks("real frameworks", (python) => {
  const open = (files: Parameters<typeof workspace>[0]) =>
    workspace(files, ["--python", python.path]);
  const slow = { timeout: 90_000 };

  it("stops at a Django 500 in the child of runserver", slow, async () => {
    const [space, port] = [await open(DJANGO), await freePort()];
    const args = `runserver 127.0.0.1:${port}`;
    const file_path = `${space.root}/manage.py`;
    await space.start({ file_path, args, break_on: ["escapes_project"], wait_seconds: 0 });
    const { text, answer } = await stopOfRequest(space, port);
    expect(text).toMatch(/^Raised `KeyError: 'milk'` at shop\/urls.py:5 .* for django\./);
    await space.client.text("send_pdb_command", { command: "c", wait_seconds: 0 });
    expect(await answer).toBe(500);
    await space.client.text("end_debug");
    await expect.poll(() => isAlive(pidIn(text))).toBe(false);
  });

  it("stops manage.py test inside the failing test's transaction", slow, async () => {
    const { start, send, client, root } = await open(DJANGO);
    const text = await start({ file_path: `${root}/manage.py`, args: "test", wait_seconds: 40 });
    expect(text).toMatch(
      /^Test `shop.tests.Groups.test_b_fails` failed with `AssertionError: 1 != 2`/,
    );
    expect(await send("p Group.objects.get().name")).toContain("'b'");
    const again = await client.text("restart_debug", {
      breakpoints: ["shop/tests.py:6", "shop/tests.py:9"],
      wait_seconds: 40,
    });
    expect(again).toMatch(/^Hit breakpoint 2 .*during `shop.tests.Groups.test_b_fails`/);
  });

  it("stops at a breakpoint and at a FastAPI 500 under uvicorn --reload", slow, async () => {
    const [space, port] = [await open(FASTAPI), await freePort()];
    await space.client.text("start_debug", {
      module: "uvicorn",
      cwd: space.root,
      args: `main:app --reload --host 127.0.0.1 --port ${port}`,
      breakpoints: ["main.py:8"],
      break_on: ["escapes_project"],
      wait_seconds: 0,
    });
    const { text, answer } = await stopOfRequest(space, port);
    expect(text).toMatch(/^Hit breakpoint 1 at main.py:8 in `price`, child process \d+/);
    expect(await space.send("await price('tea')")).toContain("3");
    expect(await space.send("c")).toMatch(
      /^Raised `KeyError: 'milk'` at main.py:8 .* for fastapi\./,
    );
    await space.client.text("send_pdb_command", { command: "c", wait_seconds: 0 });
    expect(await answer).toBe(500);
  });

  it("stops in a task of Celery's prefork pool", slow, async () => {
    const { run, client } = await open(CELERY);
    const text = await run({ breakpoints: ["halve"], env: ["C_FORCE_ROOT=1"], wait_seconds: 40 });
    expect(text).toMatch(/^Hit breakpoint 1 at main.py:10 in `halve`, child process .*n = 8/s);
    await client.text("end_debug");
    await expect.poll(() => isAlive(pidIn(text))).toBe(false);
  });

  it("sees a cell of an array or a frame change, and nothing else", slow, async () => {
    const { run, send, client } = await open(`import numpy, pandas

def clean(frame, grid):
    rows = len(frame)
    grid[25] = 9
    frame["price"] = frame["price"].fillna(0)

days = pandas.date_range("2020-01-01", periods=8)
clean(pandas.DataFrame({"day": days, "price": [1.0] * 7 + [None]}), numpy.zeros(30))
`);
    await run({ breakpoints: ["4"], wait_seconds: 40 });
    for (const watch of ["frame", "grid"]) await client.text("set_breakpoint", { watch });
    expect(await send("c")).toMatch(/^`grid` changed.* by main.py:5\./);
    expect(await send("c")).toMatch(/^`frame` changed.* by main.py:6\./);
    const traced = await client.text("trace_call", { function: "clean", wait_seconds: 40 });
    expect(traced).toMatch(/# rows = 8\n.*# grid\[25\] = 9.0\n.*# frame\['price'\].*0\.0\)?\n/);
  });

  it("traces a click command", slow, async () => {
    const { client, main } = await open(CLICK);
    const text = await client.text("trace_call", { function: "share", file_path: main, args: "0" });
    expect(text).toContain("share(count=0) raised ZeroDivisionError");
  });
});
