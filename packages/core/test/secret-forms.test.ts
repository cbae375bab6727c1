// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders are the subject
import { connect, FULL, forTest } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { finishMasks, MaskNumbers } from "../src/redact/marker.ts";
import { Redactor } from "../src/redact/redactor.ts";
import { Secrets } from "../src/redact/secrets.ts";
import { sampleServer, world } from "./sample-server.ts";

const redactor = new Redactor(new Secrets(), { byShape: true });
const plain = (text: string) => text.replace(/\[masked:[a-z-]+\]/g, "§");

/** NAME and § stand for a secret's name and its value. */
const FORMS = [
  "NAME=§",
  "NAME: §",
  "NAME = '§'",
  "NAME := `§`",
  "user=bo NAME=§ retries=3",
  "https://h.test/?a=1&NAME=§&b=2",
  "run --NAME § --verbose",
  '{"NAME":"§","n":1}',
  '{"multiValueHeaders":{"NAME":["§"]}}',
  '{\n  "NAME": [\n    "§",\n    "§"\n  ]\n}',
  '{\n  "name": "NAME",\n  "value": "§"\n}',
  '{"Name":"/prod/NAME","Type":"SecureString","Value":"§"}',
  '{"value":"§","name":"NAME"}',
  '{"ParameterKey":"NAME","ParameterValue":"§"}',
  "- name: NAME\n  value: §\n- name: PORT",
  '{"NAME":{"S":"§"}}',
  "{'NAME': {'SS': ['§']}}",
  '{"NAME":{"sensitive":true,"value":"§"}}',
  "{'NAME': b'§'}",
  "NAME: str = '§'",
  "Config(NAME=SecretStr('§'), port=1)",
  "Config(user=bo, NAME=§)",
  'NAME: Some("§")',
  "{User:bo NAME:§ Port:5432}",
  "&{NAME:§}",
  "map[NAME:[§] Accept:[json]]",
  'http.Header{"NAME":[]string{"§"}}',
  ':NAME => "§"',
  "headers['NAME'] = '§'",
  "[('NAME', '§')]",
  "<NAME>§</NAME>",
  '<ns:NAME type="text"><![CDATA[§]]></ns:NAME>',
  "<Name>NAME</Name><Value>§</Value>",
  '<add key="NAME" value="§"/>',
  "**NAME:** §",
  "**NAME**: `§`",
  "*NAME:* **§**",
  "<b>NAME:</b> §",
  "| NAME | § |",
  "NAME:\n```\n§\n```",
  "NAME: |\n  §\nuser: bo",
  "the NAME is §.",
  '{"NAME":{"L":[{"S":"§"},{"S":"§"}]}}',
  "<NAME>\n  §\n</NAME>",
  "*NAME*: {{§}}",
  "{*}NAME:{*} §",
  "+NAME:+ §",
  "### NAME\n§",
  "Logins:\n| User | NAME |\n|---|---|\n|bo|§|\n| al | `§` |\n",
];

describe("a named secret", () => {
  it.each([
    ...FORMS.map((form) => [form.replaceAll("NAME", "password"), "hunter2Xy"]),
    ["Authorization: §", "9f8e7d6c5b4a"],
    ["Authorization: SSWS §", "00a1b2c3d4e5f6a7b8c9"],
    ['{"authorization":["Bearer §"]}', "abcdefgh"],
    ["Authorization: AWS4-HMAC-SHA256 §\nHost: a", "Credential=a/b, Signature=9f8e"],
    ["Cookie: §\nHost: a", "sid=abc; theme=dark"],
    ["password: §", "CorrectHorseBattery"],
    ["password: §", "sunshine"],
    ["password: §", "correct horse battery staple"],
    ['{"password":"§"}', "correct horse battery staple"],
    ["Invalid password: §", "Wrong2024"],
    ["password: §", "MySecretPassword"],
    ["password=§", "john.doe"],
    ['{"password":"§"}', "the quick brown fox"],
    ["password = '§'", "it''s"],
    ["curl -s -u bo:§ https://h.test", "hunter2"],
    ["password=§ user=bo", "ab&cd;e,f"],
    ["password=§&user=bo", "ab&cd"],
    ["password=§&user=bo", "a%20b%22c"],
    ["secret_key=§", "/k7Q/x9ZpL2mW/aB3dE5fG"],
    ["postgres://app:§@db/x", "a#b/c?d"],
    ["mysql://app:§@db.test:3306/x?user=a@b", "p@ss/w0rd"],
    ['{"password": §}', "123456"],
    ["mysql -u root -p§ shop", "SECRET"],
    ["Command '['mysqldump', '-uroot', '-p§']' failed", "letmein"],
    ["app --password § db", "SECRET"],
    ["curl -H 'A: b' \\\n  -su user:§ h.test", "pw"],
    ["redis-cli -h cache -a § ping", "letmein"],
    ["sshpass -p '§' ssh -p 22 host", "let me in"],
    ["docker login -u bot -p § registry.test", "letmein"],
    ["jdbc:oracle:thin:scott/§@db:1521/orcl", "tiger"],
    ["app:§@tcp(db:3306)/shop", "letmein"],
    ["ALTER USER app IDENTIFIED BY '§';", "letmein"],
    ["ENV API_TOKEN §", "k7Qx9ZpL2mW"],
    ["aws configure set aws_secret_access_key §", "k7Qx9ZpL2mW"],
    ['{"secret":{"M":{"a":{"S":"§"},"b":{"S":"§"}}},"user":{"S":"bo"}}', "letmein"],
    ['["password"]=> string(7) "§"', "letmein"],
    ['1,"{""password"":""§""}"', "letmein"],
    ["map[Authorization:[Bearer §] Accept:[json]]", "k7Qx9ZpL2mW"],
    ['form-data; name="password"\r\n\r\n§\r\n--b', "letmein"],
  ])("is masked in %j", (form, secret) => {
    expect(plain(redactor.text(form.replaceAll("§", secret)))).toBe(form);
  });

  const layers = [
    (text: string) => JSON.stringify({ body: text, status: 502 }),
    (text: string) => JSON.stringify([text], null, 2),
    (text: string) =>
      JSON.stringify(text).replace(/[<>&']/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`),
    (text: string) => `b'${text.replace(/[\\']/g, "\\$&").replaceAll("\n", "\\n")}'`,
    (text: string) => `payload=${encodeURIComponent(text)}`,
    (text: string) => `<pre>${text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`)}</pre>`,
    (text: string) => `2026-01-05T10:00:00Z ERROR request failed ${text}\nretrying`,
  ];

  it("is masked in any nesting of forms, and only once", () => {
    const names = ["password", "DB_PASSWORD", "x-api-key", "clientSecret", "access_token"];
    const secrets = fc.stringMatching(/^[A-Za-z0-9]{4,12}[-_+/!#&@]?[A-Za-z0-9]{2,8}$/);
    fc.assert(
      fc.property(
        fc.constantFrom(...FORMS),
        fc.constantFrom(...names),
        secrets,
        fc.array(fc.constantFrom(...layers), { maxLength: 4 }),
        (form, name, middle, nesting) => {
          const inner = form.replaceAll("NAME", name).replaceAll("§", `Zq7x${middle}9Wv`);
          const masked = redactor.text(nesting.reduce((text, wrap) => wrap(text), inner));
          expect(masked).not.toMatch(/Zq7x|9Wv/);
          expect(redactor.text(masked)).toBe(masked);
        },
      ),
      { seed: 14, numRuns: 3000 },
    );
  });

  it.each([
    { multiValueHeaders: { "x-api-key": ["§"] } },
    { Item: { password: { S: "§" } } },
    { rawHeaders: ["Accept", "json", "X-Api-Key", "§"] },
    { Tags: [{ Key: "db_password", Value: "§" }] },
    { name: "['password']", value: "§" },
    { Item: { password: { M: { current: { S: "§" } } }, user: { S: "bo" } } },
    { command: ["mysql", "-p§", "shop"] },
    { command: ["curl", "-u", "bo:§"] },
    { command: ["app", "--token", "--password", "§"] },
  ])("is masked in the data %j", (form) => {
    const data = JSON.parse(JSON.stringify(form).replace("§", "hunter2Xy"));
    expect(plain(JSON.stringify(redactor.data(data)))).toBe(JSON.stringify(form));
  });
});

it.each([
  '{"password":"must be at least 8 characters"}',
  '{"password":["This field is required."],"token":"invalid_grant_error"}',
  '{"required":["password","email"]}',
  "secret: payments-db-v2 not found",
  'secret "orders-tls" not found',
  "api_key=settings.OPENAI_API_KEY",
  "API_KEY=process.env.KEY, token: config.auth.accessToken",
  "password=db_password, secret=os.getenv('X')",
  "Invalid token: ExpiredSignature401",
  "token: TOKEN_EXPIRED",
  "pwd = '/srv/shop'",
  "private_key: ~/.ssh/id_rsa",
  "def login(password: str, token: Optional[str] = None):",
  'input("Password: ") or log("password=" + given)',
  "password: authentication failed for user bo",
  "read /run/secrets/db_password: permission denied",
  "failed to get token: context deadline exceeded",
  "Authorization: header is missing",
  "{User:bo Password: Port:5432}",
  "password= user=bo",
  "password = form.cleaned_data",
  "password:\n  minLength: 8",
  "password: ${DB_PASSWORD} <password></password>",
  "| password | varchar |",
  "auth: oauth2, authorization: AWS_IAM",
  "reset password: user@example.com",
  '{"password":"too_short"}',
  "failed to get secret: AccessDeniedException: not authorized",
  "failed to load credentials: NoCredentialProviders",
  "could not get token: ECONNREFUSED 10.0.0.1:443",
  "def login(user: str, password: SecretStr):",
  "password: !Ref DBPassword",
  "error: --password requires an argument",
  "Set --langfuse-secret-key (or LANGFUSE_SECRET_KEY).",
  "--- PASS: TestLogin2FA (0.01s)",
  "mysql -P3306 -u root -p shop",
  "docker run --name mongo -p 27017:27017 mongo",
  "find /var/lib/mysql -print",
  "the password is incorrect, and the token was revoked",
])("keeps the evidence in %j", (text) => {
  expect(redactor.text(text)).toBe(text);
  expect(redactor.text(JSON.stringify(text))).toBe(JSON.stringify(text));
});

it("masks a configured credential however it is escaped, as one value", () => {
  const secrets = new Secrets();
  secrets.add("wJal/K7MD+bPx");
  const text = String.raw`wJal\/K7MD+bPx, wJal/K7MD\u002BbPx, wJal%2fK7MD%2bbPx, wJal%2FK7MD%2BbPx \n`;
  const numbered = new Redactor(secrets, { byShape: false, numbers: new MaskNumbers() });
  const { data, masked } = finishMasks(numbered.text(text));
  expect([plain(data), masked]).toEqual([String.raw`§, §, §, § \n`, 1]);
});

it.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("masks a credential that is configured in %s and quoted in %s", (configured, quoted) => {
  const secrets = new Secrets();
  secrets.add("crème-brûlée-42".normalize(configured));
  const text = "typed crème-brûlée-42 twice".normalize(quoted);
  expect(plain(new Redactor(secrets, { byShape: false }).text(text))).toBe("typed § twice");
});

describe("a private key with one line in each event", () => {
  const body = ["a", "b", "c"].map((letter) => `Zq7${letter}+K/9`.repeat(8));
  const key = ["-----BEGIN PRIVATE KEY-----", ...body, "Zq7xW1Ab", "-----END PRIVATE KEY-----"];

  it.each([
    ["oldest first", key],
    ["newest first", key.toReversed()],
    ["among other events", key.toSpliced(2, 0, "GET /health 200")],
    ["without its first and last lines", key.slice(1, -1)],
  ])("is masked %s", (_, lines) => {
    const events = ["Starting", ...lines, "Ready"].map((line) => ({
      id: "e",
      message: `INFO ${line}`,
    }));
    const pasted = events.map(({ message }) => message).join("\n");
    for (const shown of [JSON.stringify(redactor.data({ events })), redactor.text(pasted)]) {
      expect(shown).not.toContain("Zq7");
      expect(shown).toMatch(/Starting.*Ready/s);
    }
  });
});

it.each([
  "token:/a/",
  "password: ",
  "password:[",
  '"name":"pwd",',
  "\\",
  "%25",
  'value="',
  "<pwd>",
  "pwd='is a ",
  "cookie: a=",
  "pwd=)",
])("gets through a megabyte of %j", FULL, (piece) => {
  expect(redactor.text(`pwd ${piece.repeat(1_000_000 / piece.length)}\n\n.`)).toMatch(/\.$/);
});

it.each([[[]], [["--json"]]])(
  "counts the distinct values that are shown, with %j",
  async (args) => {
    world.lines = Array.from({ length: 200 }, (_, index) => `password=hunter${index >> 1}x`);
    const client = forTest(
      await connect(sampleServer, { args: [...args, "--max-output-chars", "600"] }),
    );
    const text = await client.text("list_lines");
    const shown = text.split("[masked:secret]").length - 1;
    expect(shown).toBeGreaterThan(2);
    expect(/(?:Masked |"masked_values":)(\d+)/.exec(text)?.[1]).toBe(String(Math.ceil(shown / 2)));
  },
);
