export class NoAnswer extends Error {}

/** Rejects with `NoAnswer` when `work` takes too long. Until then, its timer keeps the process alive. */
export async function within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_resolve, reject) => {
    // After a busy spell timers run first, so an answer that is already here gets one turn to be read.
    timer = setTimeout(() => setImmediate(() => reject(new NoAnswer("no answer in time"))), timeoutMs);
  });
  try {
    return await Promise.race([work, deadline]);
  } finally {
    clearTimeout(timer);
  }
}
