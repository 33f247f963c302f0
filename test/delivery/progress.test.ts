import { withProgress } from '../../lib/cli/chart-options';
import { showProgress } from '../../lib/delivery/progress';

test.each([
  [true, 1500, '\r\u001b[K2 of 3 clusters, 1 s\r\u001b[K'],
  [false, 1500, ''],
  [false, 61_000, 'progress: 2 of 3 clusters, 61 s\n'],
])('with isTTY %s, a run shows progress only once it has proved long: %d ms', (isTTY, later, expected) => {
  let text = '';
  let now = 0;
  const progress = showProgress({ isTTY, write: (more) => (text += more) }, () => now);
  progress.update(1, 3);
  now = later;
  progress.update(2, 3);
  progress.update(3, 3);
  progress.clear();
  expect(text).toBe(expected);
});

test('a run that waits for a slow repository still shows that it is alive, until it ends', async () => {
  jest.useFakeTimers();
  const write = jest.spyOn(process.stderr, 'write').mockImplementation(() => true);
  try {
    await withProgress('charts', async (onProgress) => {
      onProgress(0, 2);
      jest.advanceTimersByTime(61_000);
    });
    expect([write.mock.calls.join(), jest.getTimerCount()]).toEqual([
      expect.stringContaining('0 of 2 charts, 60 s'),
      0,
    ]);
  } finally {
    write.mockRestore();
    jest.useRealTimers();
  }
});
