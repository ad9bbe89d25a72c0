import { describe, expect, expectTypeOf, it, vi } from "vitest";
import { missingPath, notesIn, quotedNumber, read, setUp, valid } from "./helpers.js";

async function resultOf(output, call = quotedNumber) {
  const chat = await setUp().open();
  return chat.wrap(async () => output)(call.name, call.arguments);
}

describe("wrap", () => {
  it("hands a valid call and its result on untouched", async () => {
    const output = { rows: [] };
    const run = vi.fn(async () => output);
    const execute = (await setUp().open()).wrap(run);
    expect(await execute("scan", valid.arguments)).toBe(output);
    expect(run.mock.calls).toEqual([["scan", valid.arguments]]);
    expect(run.mock.calls[0][1]).toBe(valid.arguments);
  });

  it("runs the repaired call, with its id, and puts the note before the result", async () => {
    const run = vi.fn(() => "contents");
    const result = await (await setUp().open()).wrap(run)("scan", '{"path":"a","limit":"5"}', { id: "c1" });
    expect(run).toHaveBeenCalledWith("scan", { path: "a", limit: 5 }, { id: "c1" });
    expect(result).toMatch(/^<repair_note>.*limit.*<\/repair_note>\ncontents$/);
  });

  it.each(["Sent.", "", { ok: true, error: null, failed: 0 }, undefined])(
    "says that a call is done before the result %j",
    async (output) => {
      expect(await resultOf(output)).toMatch(/^<repair_note>This call is done: do not repeat it\..*limit/);
    },
  );

  it.each([
    "Error: no luck",
    "EBUSY: resource in use",
    "The request timed out.",
    "We couldn't reach the bank.",
    { isError: true, content: [{ type: "text", text: "Sold out." }] },
    { error: "busy" },
    { ok: false },
  ])("does not say so before %j, which the model may want to try again", async (output) => {
    const result = JSON.stringify(await resultOf(output));
    expect(result).toContain("<repair_note>`limit`");
    expect(result).not.toContain("do not repeat");
  });

  it("does not say so in an error that the tool throws", async () => {
    const execute = (await setUp().open()).wrap(() => Promise.reject(new Error("Sold out.")));
    await expect(execute(quotedNumber.name, quotedNumber.arguments)).rejects.toThrow(/^<repair_note>`limit`/);
  });

  it("answers a bounced or cut-off call with a message and runs nothing", async () => {
    const run = vi.fn();
    const execute = (await setUp().open()).wrap(run);
    expect(await execute("scan", missingPath.arguments)).toContain("path");
    expect(await execute("scan", valid.arguments, { finishReason: "length" })).toMatch(/cut off/i);
    expect(await execute(missingPath)).toContain("path");
    expect(run).not.toHaveBeenCalled();
  });

  it("keeps the executor's types", async () => {
    const execute = (await setUp().open()).wrap(async (_name: "scan", args: { path: string }) => args.path.length);
    expectTypeOf(execute).returns.resolves.toEqualTypeOf<number | string>();
    expect(await execute("scan", valid.arguments)).toBe(5);
  });

  it("adds a text block to content blocks, bare or in an MCP result", async () => {
    const image = Object.freeze({ type: "image", data: "AAAA" });
    const note = { type: "text", text: expect.stringContaining("<repair_note>") };
    expect(await resultOf(Object.freeze([image]))).toEqual([note, image]);
    expect(await resultOf({ content: [image], structuredContent: { a: 1 } })).toEqual({
      content: [note, image],
      structuredContent: { a: 1 },
    });
  });

  it.each([[{ a: [1] }], [[{ type: "file", name: "a" }]], [[]], [null], [0]])(
    "writes %j as JSON after the note",
    async (output) => {
      const [note, json] = (await resultOf(output)).split("\n");
      expect(notesIn(note)).toHaveLength(1);
      expect(JSON.parse(json)).toEqual(output);
    },
  );

  it.each([[new Map([[1, 2]])], [{ big: 1n }]])(
    "leaves %o whole and gives its note to the next result",
    async (output) => {
      const outputs = [output, "second", "third"];
      const execute = (await setUp().open()).wrap(() => outputs.shift());
      expect(await execute("scan", quotedNumber.arguments)).toBe(output);
      expect(notesIn(await execute("scan", valid.arguments))).toHaveLength(1);
      expect(await execute("scan", valid.arguments)).toBe("third");
    },
  );

  it("rethrows the tool's own error with the note, and with no stale note later", async () => {
    const error = new RangeError("boom");
    const { open, model } = setUp();
    const execute = (await open()).wrap(() => Promise.reject(error));
    await expect(execute("scan", quotedNumber.arguments)).rejects.toBe(error);
    expect(error.message).toMatch(/^<repair_note>.*\nboom$/);
    await expect(execute("scan", valid.arguments)).rejects.toBe(error);
    expect(error.message).toBe("boom");
    expect((await model()).afterRepair).toEqual({ succeeded: 0, failed: 1 });
  });

  it("gives the note to the next result when what was thrown cannot carry it", async () => {
    const run = vi
      .fn()
      .mockRejectedValueOnce(Object.freeze(new Error("boom")))
      .mockResolvedValue("ok");
    const execute = (await setUp().open()).wrap(run);
    await expect(execute("scan", quotedNumber.arguments)).rejects.toThrow(/^boom$/);
    expect(notesIn(await execute("scan", valid.arguments))).toHaveLength(1);
  });

  it("runs exactly what was prepared, and counts it once", async () => {
    const { open, model } = setUp();
    const chat = await open();
    const run = vi.fn(() => "ok");
    const prepared = chat.prepare(quotedNumber);
    expect(notesIn(await chat.wrap(run)(prepared))).toHaveLength(1);
    expect(await chat.wrap(run)(prepared)).toBe("ok");
    expect(run.mock.calls[0][1]).toBe(prepared.arguments);
    expect(await model()).toMatchObject({ calls: 1, repaired: 1, afterRepair: { succeeded: 1, failed: 0 } });
  });
});

describe("notes", () => {
  it("go with the 1st, 5th and 10th firing on each tool", async () => {
    const execute = (await setUp().open()).wrap(() => "ok");
    const noted = [];
    for (let firing = 1; firing <= 11; firing++) {
      if ((await execute("scan", quotedNumber.arguments)) !== "ok") noted.push(firing);
    }
    expect(noted).toEqual([1, 5, 10]);
    expect(notesIn(await execute("count", { limit: "5" }))).toHaveLength(1);
  });

  it("are at most three to a result, and a fourth waits for the next firing", async () => {
    const execute = (await setUp().open()).wrap(() => "ok");
    const { arguments: args } = read({ limit: "5", deep: "true", tags: '["a"]', order: "ASC" });
    expect(notesIn(await execute("scan", args))).toHaveLength(3);
    expect(notesIn(await execute("scan", args))).toHaveLength(1);
    expect(await execute("scan", args)).toBe("ok");
  });

  it("announce a chosen value every time, even with notes off", async () => {
    const page = {
      name: "page",
      inputSchema: { type: "object", properties: { size: { type: "integer", maximum: 50 } } },
    };
    const { open } = setUp({ notes: false, toolOptions: { page: { clamp: ["size"] } } });
    const execute = (await open({ tools: [page] })).wrap(() => "ok");
    for (let call = 0; call < 3; call++) expect(await execute("page", { size: 900 })).toMatch(/^<repair_note>.*50/);
  });

  it("are followed up: later firings on that tool count as recurrences", async () => {
    const { open, mode } = setUp();
    const chat = await open();
    for (const call of [valid, quotedNumber, valid, valid, quotedNumber]) chat.prepare(call);
    expect((await mode()).notes).toMatchObject({ sent: 1, chances: 3, recurred: 1 });
  });
});
