import { connect, FULL, forTest } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { finishMasks, MaskNumbers } from "../src/redact/marker.ts";
import { Redactor } from "../src/redact/redactor.ts";
import { Secrets } from "../src/redact/secrets.ts";
import { sampleServer, world } from "./sample-server.ts";

const redactor = (secrets = new Secrets()) => new Redactor(secrets, { byShape: true });
const body = "a1B2".repeat(10);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

it.each([
  [`id AKIA${"A1B2".repeat(4)}.`, "id [masked:key]."],
  [`ghp_${body}`, "[masked:key]"],
  [`"line\\nsk-ant-api03-${body}"`, '"line\\n[masked:key]"'],
  [`eyJ${body}.eyJ${body}.${body} next`, "[masked:key] next"],
  [`${pem("BEGIN")}\n${body}\n${pem("END")} after`, "[masked:private-key] after"],
  [`${pem("BEGIN")}\\n${body}"`, '[masked:private-key]"'],
  ["postgres://app:p@ss:w0rd@db:5432/x", "postgres://app:[masked:password]@db:5432/x"],
  ["redis://:hunter2@cache", "redis://:[masked:password]@cache"],
  ["Authorization: Basic dXNlcjpwdw==", "Authorization: Basic [masked:token]"],
  [`sent Bearer ${body}`, "sent Bearer [masked:token]"],
  [`?X-Amz-Signature=${body}&a=1`, "?X-Amz-Signature=[masked:token]&a=1"],
  ["DB_PASSWORD=hunter user=bo", "DB_PASSWORD=[masked:secret] user=bo"],
  ["DB_PASSWORD=mysecret", "DB_PASSWORD=[masked:secret]"],
  ["password=x7(Qz)9 user=bo", "password=[masked:secret] user=bo"],
  [`${pem("BEGIN")}\n${body}\nwas cut short`, "[masked:private-key]\nwas cut short"],
  ['bad token: "try password=hunter2 now"', 'bad token: "try password=[masked:secret] now"'],
  ['{"Cookie": "sid=abc; a=b", "n": 1}', '{"Cookie": "[masked:secret]", "n": 1}'],
  ['{"SecretString":"hunter2"}', '{"SecretString":"[masked:secret]"}'],
  [`{"secret":"id AKIA${"A1B2".repeat(4)} ${body}"}`, '{"secret":"[masked:secret]"}'],
  ["DB_PASS=pw SECRET_KEY_BASE=pw", "DB_PASS=[masked:secret] SECRET_KEY_BASE=[masked:secret]"],
  ["Uid=a;Pwd=pw;AccountKey=pw==;", "Uid=a;Pwd=[masked:secret];AccountKey=[masked:secret];"],
  ["password=$ecret", "password=[masked:secret]"],
  ["password: hunter2", "password: [masked:secret]"],
  [`aws_secret_access_key = ${body}/+x`, "aws_secret_access_key = [masked:secret]"],
  ['{"apiKey": "a b\\"c", "n": 1}', '{"apiKey": "[masked:secret]", "n": 1}'],
  ['{\\"password\\":\\"pw\\",\\"n\\":1}', '{\\"password\\":\\"[masked:secret]\\",\\"n\\":1}'],
  ["{'client_secret': 'abc'}", "{'client_secret': '[masked:secret]'}"],
  ['{"Name":"DB_PASSWORD","Value":"pw"}', '{"Name":"DB_PASSWORD","Value":"[masked:secret]"}'],
  [`api_key=sk-${body}`, "api_key=[masked:key]"],
  [`ghp_${body.slice(0, 9)}\x1b[0m${body}`, "[masked:key]"],
  ["\x1b[31mred\x1b[0m \x1b]0;a title\x07\x00ok\tgo\n", "red ok\tgo\n"],
])("cleans %j", (text, clean) => {
  expect(redactor().text(text)).toBe(clean);
});

it.each([
  "arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-password-AbC123",
  "RequestId: 3f2b8c1e-7a4d-4e0b-9c55-0d1e2f3a4b5c commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  `nextToken=${body} "ClientRequestToken": "${body}"`,
  'total_tokens=1234567 {"token": "Hello"}',
  'password = request.form["password"]',
  "connect(user=user, password=password, api_key=self.api_key, secret=load())",
  'if password == "x": invalid token: expired',
  'password=None {"api_key": null, "secret": ""}',
  "FATAL: password authentication failed; Bearer authentication is required",
  "https://example.test:8443/a@b task-0123456789abcdef0123456789abcdef",
  "KeyError: 'password'",
  "Authorization: Bearer undefined",
  "postgres://app:undefined@db postgres://app:$DB_PASSWORD@db",
  '{"password": "{{resolve:secretsmanager:db}}", "apiKey": "[object Object]"}',
  `expected ${pem("BEGIN")} but the file is empty`,
  "Failed to fetch secret: prod/db-2, cannot find the specified secret: 'prod/db'",
  "PWD=/var/task tests_pass=3",
])("leaves %j alone", (text) => {
  expect(redactor().text(text)).toBe(text);
});

it("masks fields by name, in a copy, and counts them", () => {
  const data = { password: "pw", env: [{ name: "API_KEY", value: "k" }], tokens: 5, id: "x" };
  const cleaner = new Redactor(new Secrets(), { byShape: true, numbers: new MaskNumbers() });
  const finished = finishMasks(cleaner.data(data));
  expect(finished.data).toEqual({
    ...data,
    password: "[masked:secret]",
    env: [{ name: "API_KEY", value: "[masked:secret]" }],
  });
  expect([finished.masked, data.password]).toEqual([2, "pw"]);
});

it("shows that a Python secret is empty", () => {
  const locals = [{ name: "password", value: "''" }];
  expect(redactor().data(locals)).toEqual(locals);
});

it("hides a configured secret in any text and spelling", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 8 }), fc.string(), (secret, around) => {
      const secrets = new Secrets();
      secrets.add(secret);
      for (const spelling of [secret, encodeURIComponent(secret), JSON.stringify(secret)]) {
        expect(redactor(secrets).text(around + spelling + around)).not.toContain(spelling);
      }
    }),
  );
});

it.each(["password=", 'secret="', "://a:", "eyJaaaaaaaa-", pem("BEGIN"), "\x1b]", "bearer  ", "a"])(
  "gets through megabytes of %j",
  FULL,
  (piece) => {
    expect(redactor().text(`${piece.repeat(2_000_000 / piece.length)}\n.`)).toMatch(/\.$/);
  },
);

it("shows shapes under --no-redact, but never a configured secret", async () => {
  world.lines = ["password=hunter2 t0p-s3cret"];
  const client = forTest(
    await connect(sampleServer, { args: ["--no-redact", "--sample-token", "t0p-s3cret"] }),
  );
  expect(await client.text("list_lines")).toContain("password=hunter2 [masked:credential]\n");
});

it("leaves the user's own text unmasked by shape", async () => {
  world.lines = ["password=hunter2"];
  const client = forTest(await connect({ ...sampleServer, ownText: true }));
  expect(await client.text("list_lines")).toContain("password=hunter2");
});
