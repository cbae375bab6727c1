/** UTF-8, UTF-16 and the commonest Windows code pages. Each further one causes wrong guesses. */
const ENCODINGS = [
  ...["utf-8", "utf-16", "utf-16-le", "utf-16-be"],
  ...["cp1250", "cp1251", "cp1252", "cp932", "cp949", "gb18030"],
];

/** The text in a file's bytes, without its byte-order mark. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  const [{ chardet }, { default: iconv }] = await Promise.all([
    import("jschardet"),
    import("iconv-lite"),
  ]);
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: ENCODINGS,
    maxBytes: Number.MAX_SAFE_INTEGER,
    compatNames: false,
  });
  // No encoding is named for text with many control characters, such as a coloured log.
  return iconv.decode(bytes, encoding ?? "utf-8");
}
