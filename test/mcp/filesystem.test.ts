import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as TransportV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createCoach } from "toolcoach";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const SERVER = "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js";
const info = { name: "test-host", version: "1.0.0" };
const capabilities = { roots: {} };

const sdks = {
  v1: { Client: ClientV1, Transport: TransportV1, roots: ListRootsRequestSchema, options: {} },
  v2: {
    Client: ClientV2,
    Transport: TransportV2,
    roots: "roots/list",
    options: { versionNegotiation: { mode: "auto" } },
  },
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "toolcoach-mcp-")));
afterAll(() => rmSync(scratch, { recursive: true }));

async function connect({ Client, Transport, roots, options }, flags) {
  const [folder, store] = ["files-", "store-"].map((prefix) => mkdtempSync(join(scratch, prefix)));
  const client = new Client(info, { capabilities, ...options });
  const askedForRoots = new Promise((resolve) =>
    client.setRequestHandler(roots, () => {
      resolve(true);
      return { roots: [{ uri: pathToFileURL(folder).href }] };
    }),
  );
  const args = ["dist/cli.js", "mcp", "--store", store, ...flags, "--", process.execPath, SERVER, folder];
  await client.connect(new Transport({ command: process.execPath, args, stderr: "ignore" }));
  const file = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const call = (name, args) => client.callTool({ name, arguments: args });
  return { client, store, file, call, askedForRoots };
}

describe.each(Object.entries(sdks))("the filesystem server through the %s client", (_, sdk) => {
  describe("by default", () => {
    let host: Awaited<ReturnType<typeof connect>>;
    beforeAll(async () => {
      host = await connect(sdk, ["--model", "small"]);
    });
    afterAll(() => host.client.close());

    it("repairs a call that comes before any listing, and puts the note first", async () => {
      const result = await host.call("read_text_file", { path: host.file("a.txt", "one\ntwo\nthree"), head: "2" });
      expect(result.content.map(({ text }) => text)).toEqual([
        expect.stringMatching(/^<repair_note>.*head/),
        "one\ntwo",
      ]);
      expect(result._meta).toEqual({ "toolcoach/repairs": [{ mode: "numberFromString", path: "/head" }] });
    });

    it("lets the server's own request through", async () => {
      expect(await host.askedForRoots).toBe(true);
    });

    it("keeps structured content valid for a client that checks it", async () => {
      const { tools } = await host.client.listTools();
      expect(tools.every((tool) => tool.outputSchema)).toBe(true);
      const result = await host.call("read_multiple_files", { paths: JSON.stringify([host.file("b.txt", "bee")]) });
      expect(result.content[0].text).toContain("<repair_note>");
      expect(result.structuredContent).toEqual({ content: expect.stringContaining("bee") });
    });

    it("does not edit the file when dryRun is spelt dry_run", async () => {
      const path = host.file("c.txt", "before");
      const result = await host.call("edit_file", {
        path,
        edits: [{ oldText: "before", newText: "after" }],
        dry_run: true,
      });
      expect(result.content[1].text).toContain("+after");
      expect(readFileSync(path, "utf8")).toBe("before");
    });

    it("bounces what it cannot repair", async () => {
      const path = host.file("d.txt", "kept");
      const result = await host.call("write_file", { path, content: null });
      expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("write_file(") }] });
      expect(readFileSync(path, "utf8")).toBe("kept");
    });

    it("never changes the tool's name", async () => {
      const path = host.file("e.txt", "kept");
      const result = await host.call("Write_File", { path, content: "lost" });
      expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("write_file") }] });
      expect(readFileSync(path, "utf8")).toBe("kept");
    });

    it("adds nothing to a valid call's result", async () => {
      const result = await host.call("read_text_file", { path: host.file("f.txt", "eff") });
      expect(result).toEqual({ content: [{ type: "text", text: "eff" }], structuredContent: { content: "eff" } });
    });
  });

  it("with --plain-results sends a noted result as text alone, and counts for the client", async () => {
    const host = await connect(sdk, ["--plain-results"]);
    const { tools } = await host.client.listTools();
    const path = host.file("a.txt", "one\ntwo");
    const noted = await host.call("read_text_file", { path, head: "1" });
    const failed = await host.call("read_text_file", { path: `${path}.gone`, head: "1" });
    await host.client.close();

    expect(tools.filter((tool) => tool.outputSchema)).toEqual([]);
    expect(noted.structuredContent).toBeUndefined();
    expect(noted.content.map(({ text }) => text)).toEqual([expect.stringContaining("<repair_note>"), "one"]);
    expect(failed.isError).toBe(true);
    const coach = createCoach({ store: host.store });
    expect((await coach.health()).models).toMatchObject([
      { model: "test-host", endpoint: "mcp", calls: 2, repaired: 2, afterRepair: { succeeded: 1, failed: 1 } },
    ]);
    await coach.close();
  });
});
