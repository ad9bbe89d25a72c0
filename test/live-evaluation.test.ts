import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "toolcoach-live-test-"));
const tasksFile = join(folder, "tasks.jsonl");
const inputSchema = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };
const tasks = Array.from({ length: 30 }, (_, count) => ({
  id: `task-${count}`,
  prompt: `Order ${count}`,
  tools: [{ name: `order_${count}`, inputSchema }],
  truth: [{ name: `order_${count}`, arguments: { count: [count] } }],
}));

const quotesUntilTaught = (count, seen) => ({ count: /without quotes/.test(seen) ? count : String(count) });
const omitsUntilBounced = (count, _seen, last) => (/was not run/.test(last.content) ? { count } : {});
const guessesWhenBounced = (_count, seen, last) => omitsUntilBounced(-1, seen, last);
const habits = { quotesUntilTaught, omitsUntilBounced, guessesWhenBounced };

let requests = 0;
const server = createServer(async (request, response) => {
  requests++;
  const { model, messages, tools } = await json(request);
  const seen = JSON.stringify(messages);
  const count = Number([...seen.matchAll(/Order (\d+)/g)].at(-1)[1]);
  const call = { name: `order_${count}`, arguments: habits[model](count, seen, messages.at(-1)) };
  const native = {
    id: `id${requests}`,
    type: "function",
    function: { ...call, arguments: JSON.stringify(call.arguments) },
  };
  const message = tools ? { tool_calls: [native] } : { content: `<tool_call>${JSON.stringify(call)}</tool_call>` };
  const choices = [{ index: 0, message: { role: "assistant", ...message }, finish_reason: "stop" }];
  response.end(JSON.stringify({ choices, usage: { prompt_tokens: 90, completion_tokens: 10 } }));
});

beforeAll(async () => {
  writeFileSync(tasksFile, tasks.map((task) => JSON.stringify(task)).join("\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

async function evaluate(model, ...flags) {
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const sizes = ["--learn=1", "--measure=1", "--length=4"];
  const args = ["bench/live/main.ts", `--tasks=${tasksFile}`, `--url=${url}`, `--model=${model}`, `--out=${folder}`];
  return (await promisify(execFile)(process.execPath, ["--import=tsx", ...args, ...sizes, ...flags])).stdout;
}

/** The first figure in each cell of a row. */
function row(report, label) {
  const line = report.split("\n").find((line) => line.startsWith(`| ${label} |`));
  return [...line.matchAll(/\| ([\d./]+|no data)/g)].map(([, figure]) => figure);
}

test.each(["native", "tags", "protocol"])("tells repair, notes and rules apart in %s mode", async (mode) => {
  const report = await evaluate("quotesUntilTaught", `--mode=${mode}`);
  expect(report).toContain("numberFromString 4 (rule)");
  expect(row(report, "First-try valid calls").slice(1)).toEqual(["0/4", "3/4", "4/4"]);
  expect(row(report, "Calls right by the truth")).toEqual(["0/4", "4/4", "4/4", "4/4"]);
  expect(row(report, "Tokens per solved task")).toEqual(["no data", "100", "100", "100"]);
  expect(readFileSync(join(folder, `${mode}-report-report.md`), "utf8")).toBe(report);
});

test("compares a bounce with the validator's error, and resumes without asking the model again", async () => {
  const report = await evaluate("omitsUntilBounced");
  expect(row(report, "toolcoach's bounce")).toEqual(["4/4", "4/4"]);
  expect(row(report, "The validator's error")).toEqual(["0/4", "0/4"]);
  expect(row(report, "Requests per solved task")).toEqual(["no data", "2.00", "2.00", "2.00"]);

  const asked = requests;
  expect(await evaluate("omitsUntilBounced")).toBe(report);
  expect(requests).toBe(asked);
});

test("tells a valid recovery from a right one, in the text protocol too", async () => {
  const report = await evaluate("guessesWhenBounced", "--mode=protocol");
  expect(row(report, "toolcoach's bounce")).toEqual(["4/4", "0/4"]);
  expect(row(report, "The validator's error")).toEqual(["0/4", "0/4"]);
});

test("names the line of a task that it cannot read", async () => {
  const broken = join(folder, "broken.jsonl");
  writeFileSync(broken, `${JSON.stringify(tasks[0])}\n{"id": "no prompt"}\n`);
  await expect(evaluate("any", `--tasks=${broken}`)).rejects.toThrow(/broken\.jsonl, line 2:.*prompt/s);
});
