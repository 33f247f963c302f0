const QUIET_MS = 1000;
const REDRAW_MS = 100;
const LOG_MS = 60_000;
const ERASE_LINE = '\r\u001b[K';

export interface Progress {
  update(done: number, total: number, noun?: string): void;
  clear(): void;
}

/** A counter on one line of a terminal, once a run has proved long. A log file gets a line a minute. */
export function showProgress(
  stream: { readonly isTTY?: boolean; write(text: string): unknown },
  now: () => number = Date.now,
): Progress {
  const start = now();
  let due = start + (stream.isTTY ? QUIET_MS : LOG_MS);
  let shown = false;
  return {
    update(done, total, noun = 'clusters') {
      if (now() < due) return;
      due = now() + (stream.isTTY ? REDRAW_MS : LOG_MS);
      shown = stream.isTTY === true;
      const text = `${done} of ${total} ${noun}, ${Math.floor((now() - start) / 1000)} s`;
      stream.write(shown ? ERASE_LINE + text : `progress: ${text}\n`);
    },
    clear() {
      if (shown) stream.write(ERASE_LINE);
    },
  };
}
