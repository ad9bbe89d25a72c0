export const emitWarning = (message: string): void => process.emitWarning(message, "ToolcoachWarning");
