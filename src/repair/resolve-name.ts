import type { NameMode, ToolOptions } from "../../registry/index.js";

const MAX_NAME_LENGTH = 1024;

/** The offered name that a wrong one certainly means, and the modes that led to it. */
export function resolveName(
  sent: string,
  offered: readonly string[],
  nameModes: readonly NameMode[],
  toolOptions: Readonly<Record<string, ToolOptions>> = {},
): { name: string; modes: string[] } | undefined {
  if (sent.length > MAX_NAME_LENGTH) return undefined;
  const modes: string[] = [];
  let name = sent;
  for (const mode of nameModes) {
    const better = mode.guard(name) ? mode.transform(name, offered, toolOptions) : undefined;
    if (better === undefined || better === name) continue;
    modes.push(mode.name);
    name = better;
    if (offered.includes(name)) return { name, modes };
  }
  return undefined;
}
