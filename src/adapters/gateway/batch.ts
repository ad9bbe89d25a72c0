let waiting: Promise<void> | undefined;

/**
 * Resolves once the event loop has read every socket that is ready. The requests that wait here then take each step
 * together, while its code is in the processor's cache. A request that comes alone waits for nobody.
 */
export function nextBatch(): Promise<void> {
  waiting ??= new Promise((resolve) => {
    setImmediate(() => {
      waiting = undefined;
      resolve();
    });
  });
  return waiting;
}
