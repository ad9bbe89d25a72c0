import { describe, expect, it } from "vitest";
import { object, repairerFor } from "./helpers.js";

const string = { type: "string" };
const fields = {
  path: string,
  target: string,
  city: { ...string, description: "The city to look up" },
  fallback: { ...string, description: 'A name, or "none"' },
  content: string,
  pattern: string,
  command: string,
  files: string,
  names: { type: "array", items: string },
  limit: { type: "integer" },
};
const repair = repairerFor(object(fields, []));
const asValid = (args) => repair(JSON.stringify({ ...args, limit: 1 }));
const asRepaired = (args) => repair(JSON.stringify({ ...args, limit: "1" }));

describe("what runs in a valid call bounces in one that needed repair", () => {
  it.each([
    [{ append: true }, "not a field"],
    [{ "--preview": null }, "not a field"],
    [{ target: "logs\temp" }, "control character"],
    [{ target: "logs\new.txt" }, "control character"],
    [{ content: "\frac{1}{2}" }, "control character"],
    ...["CORP\nancy", "My Docs\temp", "报告\temp", "%TEMP%\tmp"].map((target) => [{ target }, "control character"]),
    [{ command: "del logs\temp" }, "control character"],
    [{ command: "rd /s build\release" }, "control character"],
    [{ content: "$a \times b$" }, "control character"],
    ...["<路径>", "[path to file]", "src/.../a.md", "path", "your_file", "???"].map((path) => [
      { path },
      "placeholder",
    ]),
    ...['"a b"', "`a`", '["a","b"]', "[a](http://b.md)"].map((path) => [{ path }, "quotes or brackets"]),
    [{ city: 'Oslo", "limit": "2' }, "tag or token"],
    [{ command: "ls</arg_value>" }, "tag or token"],
    [{ content: "Done.<|im_end|>\n" }, "tag or token"],
    [{ city: "<city name>" }, "placeholder"],
    [{ city: "[city]" }, "placeholder"],
    [{ city: "YOUR_CITY" }, "placeholder"],
    [{ city: "The city to look up" }, "placeholder"],
    [{ names: ["Ada", "..."] }, "placeholder"],
    [{ path: "/path/to/notes.md" }, "placeholder"],
    [{ path: "{{root}}/notes.md" }, "placeholder"],
    [{ content: "<content>" }, "placeholder"],
    [{ path: "notes.md</parameter>" }, "tag or token"],
    [{ city: "Oslo<|call|>" }, "tag or token"],
  ])("%j", (args, cause) => {
    expect(asValid(args).outcome).toBe("clean");
    expect(asRepaired(args).message).toContain(cause);
  });

  it.each([
    { fallback: "none" },
    { content: "null" },
    { content: "</div>" },
    { content: "<invoke>a</invoke>" },
    { content: "all:\n\tcc a.c\r\nb\tc" },
    { command: "cat <<E\n\tone\nE" },
    { city: "one\ntwo" },
    { pattern: "..." },
    { city: "<b>Oslo</b>" },
    { city: "Oslo\nNorway" },
    { path: "app/[id]/page.tsx" },
  ])("but not %j", (args) => {
    expect(asRepaired(args).arguments).toEqual({ ...args, limit: 1 });
  });
});

describe("a valid call", () => {
  it.each([
    ['{"path":"C:\\temp"}', "control character"],
    ['{"path":"src\\new"}', "control character"],
    ['{"names":["D:\\backup"]}', "control character"],
    ['{"target":"C:\\temp"}', "control character"],
    ['{"target":"Z:\\\\work\\new"}', "control character"],
    ['{"path":"a","path":"b"}', "a key appears twice"],
    ['{"names":[],"path":"a","\\u0070ath":"b"}', "a key appears twice"],
  ])("bounces for %s", (sent, cause) => {
    expect(repair(sent).message).toContain(cause);
  });

  it.each([
    '{"city":"a:\\ta"}',
    '{"city":"A:\\tyes"}',
    '{"city":"Q:\\nwhy"}',
    '{"files":"a.txt\\nb.txt"}',
    '{"path":"a","path":"a"}',
    '{"city":"Q:\\nwhere is it?"}',
    '{"content":"C:\\temp"}',
  ])("runs with %s", (sent) => {
    expect(repair(sent)).toMatchObject({ outcome: "clean", arguments: JSON.parse(sent) });
  });
});
