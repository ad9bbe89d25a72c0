import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { startProxy, startRig } from "./rig.js";

const tool = (name, properties) => ({ name, inputSchema: { type: "object", properties, required: ["count"] } });
const take = tool("take", { count: { type: "integer" }, ticket: { type: "integer" } });
const done = { content: [{ type: "text", text: "done" }] };
const note = { type: "text", text: expect.stringContaining("<repair_note>") };

describe("what crosses the proxy", () => {
  it("is byte for byte what was sent, unless it is edited", async () => {
    const { client, server, list } = await startRig();
    await list([take]);
    const odd = [
      '{ "id":1, "method":"tools/call", "params":{"name":"take","arguments":{"count": 12345678901234567890}},"x":1.0}',
      '{"method":"vendor/thing","params":{"text":"\\u00e9 é 🙂"}}',
      '[ {"id":2,"method":"ping"} , 7 ]',
      "[]",
      "not JSON",
    ];
    for (const line of odd) {
      client.send(line);
      expect(await server.line()).toBe(line);
      server.send(line);
      expect(await client.line()).toBe(line);
    }
  });

  it("keeps large integers and unknown fields in a repaired call and its result", async () => {
    const { client, server, list } = await startRig();
    await list([take]);
    const request = (count) =>
      `{"id":9007199254740993,"method":"tools/call","params":{"name":"take","arguments":{"count":${count},"ticket":12345678901234567891},"__proto__":{"a":[1.0,"},\\\\"]}},"x":1e400}`;
    client.send(request('"3"'));
    expect(await server.line()).toBe(request("3"));

    const rest = '"structuredContent":{"ticket":12345678901234567891,"price":1.10}';
    server.send(`{"id":9007199254740993,"result":{"content":[{"type":"text","text":"ok"}],${rest},"_meta":{"k":2.0}}}`);
    const line = await client.line();
    expect(line).toContain('{"id":9007199254740993,');
    expect(line).toContain(`${rest},"_meta":{"k":2.0,"toolcoach/repairs":`);
    expect(JSON.parse(line).result.content).toEqual([note, { type: "text", text: "ok" }]);
  });

  it("keeps the ids of the two directions apart", async () => {
    const { client, server, list, call } = await startRig();
    await list([take]);
    call(1, "take", { count: "3" });
    await server.read();
    server.send({ id: 1, method: "roots/list" });
    expect(await client.read()).toEqual({ jsonrpc: "2.0", id: 1, method: "roots/list" });
    client.send({ id: 1, result: { roots: [] } });
    expect((await server.read()).result).toEqual({ roots: [] });
    server.send({ id: "1", result: done });
    expect((await client.read()).result).toEqual(done);
    server.send({ id: 1, result: done });
    expect((await client.read()).result.content).toEqual([note, ...done.content]);
  });

  it("is untouched under the kill switch", async () => {
    const { server, call } = await startRig({ env: { TOOLCOACH_ENABLED: "0" } });
    call(1, "take", { count: "3" });
    expect((await server.read()).params.arguments).toEqual({ count: "3" });
  });
});

describe("a batch", () => {
  const callOf = (id, count) => ({ id, method: "tools/call", params: { name: "take", arguments: { count } } });

  it("goes on without its bounced calls, and its results carry their notes", async () => {
    const { client, server, list, models } = await startRig();
    await list([take]);
    client.send(JSON.stringify([callOf(1, "3"), callOf(2, null), { id: 3, method: "ping" }]));
    expect(await server.read()).toEqual([callOf(1, 3), { id: 3, method: "ping" }]);
    expect(await client.read()).toMatchObject([{ id: 2, result: { isError: true } }]);
    server.send(
      JSON.stringify([
        { id: 3, result: {} },
        { id: 1, result: done },
      ]),
    );
    expect(await client.read()).toMatchObject([{ id: 3 }, { id: 1, result: { content: [note, ...done.content] } }]);
    expect(await models()).toMatchObject([{ repaired: 1, bounced: 1, afterRepair: { succeeded: 1 } }]);
  });

  it("never reaches the server when all of it bounces", async () => {
    const { client, server, list } = await startRig();
    await list([take]);
    client.send(JSON.stringify([callOf(1, null), callOf(2, "many")]));
    client.send({ id: 3, method: "ping" });
    expect(await client.read()).toMatchObject([{ id: 1 }, { id: 2 }]);
    expect((await server.read()).method).toBe("ping");
  });
});

describe("the list of tools", () => {
  it("is fetched page by page, unseen by the client, while later requests keep their order", async () => {
    const { client, server, call, answer } = await startRig();
    call(1, "take", '{"count": 3}');
    client.send({ method: "notifications/cancelled", params: { requestId: 1 } });
    await answer({ tools: [tool("other", {})], nextCursor: "page-2" });

    const second = await server.read();
    expect(second).toMatchObject({ method: "tools/list", params: { cursor: "page-2" } });
    server.send({ id: 0, method: "roots/list" });
    expect((await client.read()).method).toBe("roots/list");
    client.send({ id: 0, result: { roots: [] } });
    expect((await server.read()).result).toEqual({ roots: [] });
    server.send({ id: second.id, result: { tools: [take] } });

    expect((await answer(done)).params.arguments).toEqual({ count: 3 });
    expect((await server.read()).method).toBe("notifications/cancelled");
    expect((await client.read()).id).toBe(1);
  });

  it("follows a change, announced or not", async () => {
    const { client, server, list, call, answer } = await startRig();
    await list([take]);
    server.send({ method: "notifications/tools/list_changed" });
    expect((await client.read()).method).toBe("notifications/tools/list_changed");
    call(1, "take", { count: "3" });
    await answer({ tools: [tool("take", { count: { type: "string" } })] });
    expect((await answer(done)).params.arguments).toEqual({ count: "3" });

    call(2, "give", { count: "3" });
    await answer({ tools: [{ ...take, name: "give" }] });
    expect((await answer(done)).params).toEqual({ name: "give", arguments: { count: 3 } });
  });

  it("is used when it comes after the wait, and no call waits for it twice", async () => {
    const { client, server, call, answer } = await startRig();
    call(1, "take", { count: "3" });
    call(2, "take", { count: "3" });
    const listing = await server.read();
    for (const id of [1, 2]) {
      expect(await answer(done)).toMatchObject({ id, params: { arguments: { count: "3" } } });
      await client.read();
    }
    server.send({ id: listing.id, result: { tools: [take] } });
    server.send({ method: "notifications/message" });
    await client.read();
    call(3, "take", { count: "3" });
    expect((await answer(done)).params.arguments).toEqual({ count: 3 });
  }, 40_000);

  it("is not fetched for every call when its ttl is 0", async () => {
    const { call, answer } = await startRig();
    for (const id of [1, 2, 3]) {
      call(id, "take", { count: "3" });
      if (id === 1) await answer({ tools: [take], ttlMs: 0 });
      expect(await answer(done)).toMatchObject({ id, params: { arguments: { count: 3 } } });
    }
  });

  it("is fetched again after its ttl before a repair, but not for a valid call", async () => {
    const { call, answer } = await startRig();
    call(1, "take", { count: 3 });
    await answer({ tools: [take], ttlMs: 1 });
    await answer(done);
    await sleep(20);
    call(2, "take", { count: 3 });
    expect((await answer(done)).id).toBe(2);
    call(3, "take", { count: "3" });
    expect((await answer({ tools: [tool("take", { count: { type: "string" } })] })).method).toBe("tools/list");
    expect((await answer(done)).params.arguments).toEqual({ count: "3" });
  });

  it("is done without when the server refuses it", async () => {
    const { server, call, answer, child, ended } = await startRig();
    call(1, "take", { count: "3" });
    server.send({ id: (await server.read()).id, error: { code: -32601, message: "No." } });
    expect((await answer(done)).params.arguments).toEqual({ count: "3" });
    child.stdin.end();
    expect((await ended).stderr).toContain("did not list its tools");
  });
});

describe("results", () => {
  it("carry the note and count as failed on both error channels", async () => {
    const { client, server, list, call, answer, models } = await startRig();
    await list([take, { ...take, name: "give" }]);
    call(1, "take", { count: "3" });
    await answer({ ...done, isError: true });
    expect((await client.read()).result).toMatchObject({ isError: true, content: [note, ...done.content] });

    call(2, "give", { count: "3" });
    await server.read();
    server.send({ id: 2, error: { code: -32602, message: "Sold out.", data: { left: 0 } } });
    const message = expect.stringMatching(/^<repair_note>`count`.*\nSold out\.$/);
    expect((await client.read()).error).toEqual({ code: -32602, message, data: { left: 0 } });
    expect(await models()).toMatchObject([{ model: "small", repaired: 2, afterRepair: { succeeded: 0, failed: 2 } }]);
  });

  it("are all counted when 1,500 calls are open at once, as are calls that get none", async () => {
    const { client, server, list, call, models } = await startRig();
    await list([take]);
    const ids = Array.from({ length: 1500 }, (_, id) => id);
    for (const id of ids) call(id, "take", { count: "3" });
    for (const _ of ids) await server.read();
    for (const id of ids.slice(0, -2)) server.send({ id, result: done });
    for (const _ of ids.slice(0, -2)) expect((await client.read()).result._meta).toHaveProperty("toolcoach/repairs");
    expect(await models()).toMatchObject([{ repaired: 1500, afterRepair: { succeeded: 1498, failed: 0 } }]);
  });

  it.each([
    [[], 0],
    [["--plain-results"], 2],
  ])("that are structured get their note and guidance, which with %j count as %i sent", async (flags, sent) => {
    const { client, list, call, answer, models } = await startRig({ flags });
    await list([take]);
    call(1, "take", { count: "3" });
    await answer({ content: [{ type: "text", text: "ENOENT: no such file" }], isError: true, structuredContent: {} });
    expect((await client.read()).result.content[0].text.split("\n")).toHaveLength(2);
    expect(await models()).toMatchObject([{ repaired: 1, teaching: { notes: sent } }]);
  });

  it("lose nothing of their structured content with --plain-results", async () => {
    const { client, list, call, answer } = await startRig({ flags: ["--plain-results"] });
    expect((await list([{ ...take, outputSchema: { type: "object" } }])).result.tools).toEqual([take]);
    call(1, "take", { count: "3" });
    await answer({ ...done, structuredContent: { left: 4 } });
    const { result } = await client.read();
    expect(result.content).toEqual([note, ...done.content, { type: "text", text: '{"left":4}' }]);
    expect(result).not.toHaveProperty("structuredContent");
  });

  it("are left to a task, whose bounce is an error", async () => {
    const { client, list, call, answer } = await startRig();
    await list([take]);
    call(1, "take", { count: "3" }, { task: {} });
    expect((await answer({ task: { taskId: "t" } })).params.arguments).toEqual({ count: 3 });
    expect((await client.read()).result).not.toHaveProperty("content");
    call(2, "take", {}, { task: {} });
    expect((await client.read()).error).toEqual({ code: -32602, message: expect.stringContaining("count") });
  });
});

describe("protocol 2026-07-28", () => {
  const handshake = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "host", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const _meta = { ...handshake, progressToken: 7, "toolcoach/model": "named" };

  it("gets its handshake in our own listing, and a result type in a bounce", async () => {
    const { client, call, answer } = await startRig();
    call(1, "take", {}, { _meta });
    expect((await answer({ tools: [take], ttlMs: 0 })).params).toEqual({ _meta: handshake });
    expect(await client.read()).toMatchObject({ id: 1, result: { isError: true, resultType: "complete" } });
  });

  it("counts a call once when the server asks for input, under the model that the request names", async () => {
    const { client, list, call, answer, models } = await startRig();
    await list([take]);
    const question = { resultType: "input_required", requestState: "s" };
    call(1, "take", { count: "3" }, { _meta });
    await answer(question);
    expect((await client.read()).result).toEqual(question);
    call(2, "take", { count: "3" }, { _meta, requestState: "s" });
    expect((await answer(done)).params).toMatchObject({ arguments: { count: 3 }, requestState: "s" });
    expect((await client.read()).result.content).toEqual([note, ...done.content]);
    expect(await models()).toMatchObject([{ model: "named", calls: 1, afterRepair: { succeeded: 1 } }]);
  });
});

describe("a line over the limit", () => {
  it("becomes an error for whoever waits on it, and the connection goes on", async () => {
    const { client, server, answer } = await startRig();
    const text = "x".repeat(64 * 2 ** 20);
    const refusal = { message: expect.stringContaining("64 MiB") };
    client.send(`{"method":"tools/call","params":{"arguments":{"id":9,"text":"${text}"}},"jsonrpc":"2.0","id":1}`);
    expect(await client.read()).toMatchObject({ id: 1, error: refusal });

    client.send({ id: 2, method: "resources/read" });
    expect((await answer({ text, id: 9 })).id).toBe(2);
    expect(await client.read()).toMatchObject({ id: 2, error: refusal });
    server.send({ method: "notifications/message" });
    expect((await client.read()).method).toBe("notifications/message");
  });
});

describe("the server's process", () => {
  const run = (script) => startProxy(["--", process.execPath, "-e", script]);

  it("has its last output, standard error and exit code relayed", async () => {
    const { client, ended } = run('console.log("last"); console.error("oops"); process.exitCode = 7');
    expect(await client.line()).toBe("last");
    expect(await ended).toEqual({ code: 7, stderr: "oops\n" });
  });

  it.each([
    ["SIGTERM", 3],
    ["SIGINT", 130],
  ])("gets %s, and decides the exit code", async (signal, code) => {
    const { child, client, ended } = run(
      'process.on("SIGTERM", () => process.exit(3)).stdin.resume(); console.log("up")',
    );
    await client.line();
    child.kill(signal);
    expect((await ended).code).toBe(code);
  });

  it("is named when it cannot be started", async () => {
    const { ended } = startProxy(["--", "./no-such-server"]);
    expect(await ended).toEqual({ code: 1, stderr: "toolcoach: Cannot start ./no-such-server: no such command.\n" });
  });
});
