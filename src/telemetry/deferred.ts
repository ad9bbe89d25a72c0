export interface Deferred {
  /** Arranges one run, unless one is already due. */
  schedule(): void;
  cancel(): void;
}

/** One exit listener serves every coach in the process, and holds only those that have work left. */
const dueAtExit = new Set<() => void>();
let listening = false;

function runAtExit(): void {
  // A task may schedule another, which the iteration then reaches too.
  for (const task of dueAtExit) {
    dueAtExit.delete(task);
    task();
  }
}

/** Runs `task` after a delay, or `atExit` if the process ends first. Keeps no process alive. Neither may throw. */
export function deferred(delayMs: number, task: () => void, atExit: () => void = task): Deferred {
  let timer: NodeJS.Timeout | undefined;

  function cancel(): void {
    clearTimeout(timer);
    timer = undefined;
    dueAtExit.delete(exit);
  }

  function exit(): void {
    cancel();
    atExit();
  }

  function schedule(): void {
    if (timer !== undefined) return;
    timer = setTimeout(() => {
      cancel();
      task();
    }, delayMs).unref();
    dueAtExit.add(exit);
    if (!listening) process.on("exit", runAtExit);
    listening = true;
  }

  return { schedule, cancel };
}
