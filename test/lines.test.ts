import fc from "fast-check";
import { expect, it } from "vitest";
import { splitLines } from "../src/lines.js";

async function split(text, chunkBytes, maxBytes) {
  const bytes = new TextEncoder().encode(text);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const lines = [];
  for await (const line of splitLines(chunks(), maxBytes)) lines.push(Buffer.isBuffer(line) ? String(line) : line);
  return lines;
}

it("gives the same lines wherever the chunks end, with or without a last line feed", async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom("a", "\r", "é", "🙂") }));
  await fc.assert(
    fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), fc.constantFrom("", "\n"), async (first, size, end) => {
      const all = [...first, "last"];
      expect(await split(all.join("\n") + end, size, 1000)).toEqual(all);
    }),
  );
});

it("keeps only the ends of a line over the limit, and goes on", async () => {
  const fits = "x".repeat(2000);
  expect(await split(`${fits}\n<${fits}${fits}>\nnext`, 100, 2000)).toEqual([
    fits,
    { head: `<${"x".repeat(511)}`, tail: `${"x".repeat(511)}>` },
    "next",
  ]);
});
