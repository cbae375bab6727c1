// Loaded on first use. Both are CommonJS: once bundled, `import("yaml")` has no named exports.
export { default as matter } from "gray-matter";
export { isMap, isScalar, isSeq, Lexer, parseDocument, stringify } from "yaml";
