import type { Command, Option } from "commander";

const SWITCHES = new Map([
  ...["1", "true", "on", "yes"].map((word) => [word, true] as const),
  ...["0", "false", "off", "no"].map((word) => [word, false] as const),
]);

function parsed(option: Option, text: string): unknown {
  if (option.variadic) return text.match(/[^\s,]+/g) ?? [];
  if (option.required) return option.parseArg ? option.parseArg(text, undefined) : text;
  if (!SWITCHES.has(text.toLowerCase())) throw new Error("Give true or false.");
  return SWITCHES.get(text.toLowerCase());
}

/** Not commander's `env`, which takes an empty variable for a value, and `MARKER=0` for a yes. */
function fromVariable(option: Option): unknown {
  const name = `TOOLCOACH_${option.name().replaceAll("-", "_").toUpperCase()}`;
  const text = process.env[name]?.trim();
  // Kubernetes sets TOOLCOACH_PORT=tcp://... in every pod beside a service that is called toolcoach.
  if (!text || (name === "TOOLCOACH_PORT" && text.startsWith("tcp://"))) return undefined;
  try {
    return parsed(option, text);
  } catch (error) {
    throw new Error(`Cannot use ${name}. ${(error as Error).message}`);
  }
}

/** Gives each flag that was not typed the value of its variable, or else that of the config file's `gateway` section. */
export async function completeFlags(command: Command): Promise<void> {
  const isOpen = (name: string) => ["default", undefined].includes(command.getOptionValueSource(name));
  for (const option of command.options) {
    const name = option.attributeName();
    const value = isOpen(name) && !option.negate ? fromVariable(option) : undefined;
    if (value !== undefined) command.setOptionValueWithSource(name, value, "env");
  }
  const { config } = command.opts<{ config?: string }>();
  const section = config ? await (await import("./config.js")).readGatewayConfig(config) : {};
  for (const [name, value] of Object.entries(section)) {
    if (isOpen(name)) command.setOptionValueWithSource(name, value, "config");
  }
}
