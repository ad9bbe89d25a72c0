import { homedir } from "node:os";
import { join } from "node:path";

function stateFolder(): string {
  if (process.env.XDG_STATE_HOME) return process.env.XDG_STATE_HOME;
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return join(homedir(), ".local", "state");
}

/** Where the store is when nothing says otherwise: `toolcoach` in the user's state folder. */
export function defaultStoreFolder(): string {
  return join(stateFolder(), "toolcoach");
}
