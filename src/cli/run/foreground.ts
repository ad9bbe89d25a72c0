import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { hasCode } from "../../../store/file/error-code.js";
import type { Launch } from "../../agents/index.js";

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;
/** A terminal sends these to the program as well. Passed on, one Ctrl-C would count as two, which ends many agents. */
const FROM_KEYBOARD: readonly string[] = ["SIGINT", "SIGQUIT"];

/** Gives a program the terminal and the signals. Resolves to its exit code, as a shell would give it. */
export async function runInForeground(command: string, args: string[], variables: Launch["env"] = {}): Promise<number> {
  const set = Object.entries(variables).filter(([, value]) => value !== undefined);
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, ...Object.fromEntries(set) } });
  const onTerminal = [0, 1, 2].some(isatty);
  const relay = (signal: NodeJS.Signals) => {
    if (!(onTerminal && FROM_KEYBOARD.includes(signal))) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, relay);
  try {
    const [code, signal] = (await once(child, "exit")) as [number, NodeJS.Signals | null];
    return signal ? 128 + constants.signals[signal] : code;
  } catch (error) {
    throw hasCode(error, "ENOENT") ? new Error(`Cannot start ${command}: no such command.`) : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, relay);
  }
}
