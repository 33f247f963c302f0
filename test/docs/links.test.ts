import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from '../support/installed';
import { PAGES, type Page, parsePage } from './pages';

function brokenLinks(page: Page): string[] {
  return page.links
    .filter((link) => !/^[a-z]+:/.test(link))
    .filter((link) => {
      const [file, anchor] = decodeURI(link).split('#');
      const path = file ? posix.join(posix.dirname(page.path), file) : page.path;
      if (path.startsWith('..') || !existsSync(join(ROOT, path))) return true;
      return anchor !== undefined && !PAGES.find((one) => one.path === path)?.anchors.includes(anchor);
    });
}

test.each(PAGES)('$path: every relative link leads somewhere', (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test('a missing file, image or heading is found', () => {
  const text = '[a](verify.md#options) [b](verify.md#nowhere) [c](nothing.md) ![d](none.svg) [e](https://example.com)';
  expect(brokenLinks(parsePage('docs/x.md', text))).toEqual(['verify.md#nowhere', 'nothing.md', 'none.svg']);
});
