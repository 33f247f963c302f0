const QUIET_MS = 1000;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\u001b[K';

export interface Progress {
  update(done: number, total: number, noun?: string): void;
  clear(): void;
}

/** A counter on one line of a terminal, once a run has proved long. A log file gets nothing. */
export function showProgress(
  stream: { readonly isTTY?: boolean; write(text: string): unknown },
  now: () => number = Date.now,
): Progress {
  let due = now() + QUIET_MS;
  let shown = false;
  return {
    update(done, total, noun = 'clusters') {
      if (!stream.isTTY || now() < due) return;
      due = now() + REDRAW_MS;
      shown = true;
      stream.write(`${ERASE_LINE}${done} of ${total} ${noun}`);
    },
    clear() {
      if (shown) stream.write(ERASE_LINE);
    },
  };
}
