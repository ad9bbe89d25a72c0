import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createCoach } from "toolcoach";
import { fileExecutor, tools } from "./file-tools.js";

/** The calls of a scripted model, by conversation. It reads nothing, so it shows the mechanism and proves no effect. */
const SCRIPT = [
  [
    { name: "read_file", arguments: '{"path": "todo.txt", "lines": "2"}' },
    { name: "write_file", arguments: '{"path": "todo.txt", "content": "buy se', finishReason: "length" },
    { name: "write_file", arguments: '{"path": "done.txt", "content": "buy seeds"}' },
    { name: "read_file", arguments: '{"path": "done.txt", "lines": "1"}' },
    { name: "read_file", arguments: '{"path": "todo.txt", "lines": "3"}' },
  ],
  [
    { name: "list_files", arguments: "{}" },
    { name: "read_file", arguments: '{"path": "todo.txt", "lines": 1}' },
  ],
];

const show = (speaker: string, text: string) =>
  console.log(speaker.padEnd(8) + text.replaceAll("\n", `\n${" ".repeat(8)}`));

const folder = mkdtempSync(join(tmpdir(), "toolcoach-demo-"));
const [workspace, store] = [join(folder, "files"), join(folder, "store")];
try {
  mkdirSync(workspace);
  writeFileSync(join(workspace, "todo.txt"), "buy seeds\nmend the gate\nwater the beans");
  console.log("A scripted model (not a real one) uses real file tools in a temporary folder.");

  const coach = createCoach({ store });
  for (const [index, calls] of SCRIPT.entries()) {
    const chat = await coach.conversation({ model: "scripted-model", tools });
    const execute = chat.wrap(fileExecutor(workspace));
    console.log(`\n--- Conversation ${index + 1} ---\n`);
    show("system", chat.systemPrompt("You keep a gardener's notes."));
    for (const { name, arguments: text, finishReason } of calls) {
      console.log();
      show("model", `${name} ${text}`);
      show("result", await execute(name, text, { finishReason }));
    }
  }
  await coach.close();

  console.log("\n--- toolcoach health ---\n");
  const command = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  execFileSync(process.execPath, [command, "health", "--store", store], { stdio: "inherit" });
} finally {
  rmSync(folder, { recursive: true });
}
