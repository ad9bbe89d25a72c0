import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { CLEAN, REPAIRABLE, TOOLS } from "./helpers.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

function start(command, commandArguments, env) {
  const child = spawn(command, commandArguments, { cwd: root, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (output[stream] += chunk));
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));

  /** Resolves with the first match in what the process has printed. */
  const prints = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) resolve(match);
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
      look();
      ended.then(() => reject(new Error(`It ended without printing ${pattern}:\n${output.stderr}`)));
    });
  return { child, ended, prints };
}

export const startCommand = (commandArguments, env = {}) =>
  start(process.execPath, ["dist/cli.js", ...commandArguments], env);

/** Runs `body` against the built package, after the shell command `limits` if one is given. */
export function startScript(body, { env = {}, limits = "" } = {}) {
  const script = `import { createCoach } from "toolcoach";
    const [tools, clean, repairable] = ${JSON.stringify([TOOLS, CLEAN, REPAIRABLE])};
    ${body}`;
  const nodeArguments = ["--input-type=module", "-e", script];
  if (!limits) return start(process.execPath, nodeArguments, env);
  return start("sh", ["-c", `${limits} && exec "$0" "$@"`, process.execPath, ...nodeArguments], env);
}
