export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Object && "code" in error && codes.includes(String(error.code));
}

/** Runs a file operation whose subject may not exist, or may just have been removed by another process. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}
