import { spawnSync } from "node:child_process";

/** Runs the compiler as a user's strict project would, against the published types. */
export function tsc(...args) {
  const options = "--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node".split(" ");
  const { status, stdout } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options, ...args]);
  return { status, output: String(stdout) };
}
