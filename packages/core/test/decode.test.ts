import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { decodeText } from "../src/text/decode.ts";

const PROSE = "The connection to the database is lost, and the worker is waiting for the lock.\n";

it.each([
  ["nothing", "utf8", ""],
  ["ASCII", "utf8", PROSE],
  ["one accent", "utf8", `${PROSE}café`],
  ["one emoji, late in a long file", "utf8", `${PROSE.repeat(10_000)}🔥`],
  ["a dotenv file", "utf8", "JIRA_EMAIL=zoë@example.com\nJIRA_API_TOKEN=abc\n"],
  ["a coloured log", "utf8", "\x1b[31mERROR\x1b[0m lost\x1b(B\x1b[m\n"],
  ["a quoted declaration", "utf8", '<?xml version="1.0" encoding="windows-1251"?> é'],
  ["punctuation", "win1252", "can’t – pages 3–5, €5"],
  ["one accent", "win1252", `${PROSE}The café closes.`],
  ["a dotenv file", "win1252", "JIRA_EMAIL=zoë@example.com\nJIRA_API_TOKEN=abc\n"],
  ["Polish", "win1250", "Błąd połączenia z bazą danych, spróbuj później."],
  ["Russian", "win1251", "# Ошибка подключения к базе данных"],
  ["Japanese", "shiftjis", `${PROSE}接続エラーが発生しました`],
  ["Chinese", "gbk", "数据库连接失败，请稍后重试。"],
  ["Korean", "cp949", "데이터베이스 연결에 실패했습니다."],
  ["no mark", "utf16le", `${PROSE}größe`],
  ["no mark", "utf16be", `${PROSE}größe`],
])("reads %s in %s", async (_name, encoding, text) => {
  expect(await decodeText(iconv.encode(text, encoding))).toBe(text);
});

it.each(["utf8", "utf16le", "utf16be"])("drops the byte-order mark of %s", async (encoding) => {
  for (const text of ["", "é", PROSE, "接続 🔥"])
    expect(await decodeText(iconv.encode(text, encoding, { addBOM: true }))).toBe(text);
});

it("never misreads UTF-8", async () => {
  const piece = fc.oneof(
    fc.string(),
    fc.string({ unit: "grapheme", maxLength: 2 }),
    fc.constantFrom(PROSE, "\x1b[0m", "\x1b$B", "~{", "+AGE-", "BM", "MZ", "%PDF-", "\r\n"),
    fc.constantFrom('<meta charset="utf-16">', '<meta charset="sjis">', "# coding: cp1251\n"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      const text = pieces.join("");
      expect(await decodeText(Buffer.from(text))).toBe(text);
    }),
    { seed: 7, numRuns: 500 },
  );
});
