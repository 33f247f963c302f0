import { showProgress } from '../../lib/delivery/progress';

test.each([
  [true, '\r\u001b[K2 of 3 clusters\r\u001b[K'],
  [false, ''],
])('with isTTY %s, a run shows progress only once it has proved long', (isTTY, expected) => {
  let text = '';
  let now = 0;
  const progress = showProgress({ isTTY, write: (more) => (text += more) }, () => now);
  progress.update(1, 3);
  now = 1500;
  progress.update(2, 3);
  progress.clear();
  expect(text).toBe(expected);
});
