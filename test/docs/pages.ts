import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/installed';

export interface Sample {
  line: number;
  language: string;
  /** The file that it is saved as. */
  title?: string;
  run: boolean;
  text: string;
}

export interface Page {
  path: string;
  samples: Sample[];
  links: string[];
  anchors: string[];
}

const markdown = new MarkdownIt({ html: true });

export function parsePage(path: string, text: string): Page {
  const tokens = markdown.parse(text, {});
  const samples = tokens
    .filter(({ type }) => type === 'fence' || type === 'code_block')
    .map(({ info, content, map }) => ({
      line: map![0] + 1,
      language: info.split(' ')[0]!,
      title: /\btitle="([^"]+)"/.exec(info)?.[1],
      run: / run\b/.test(info),
      text: content,
    }));
  const links = tokens
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);
  const slugs = tokens
    .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => slugOf(children!.map(({ content }) => content).join('')));
  const anchors = slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((one) => one === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
  return { path, samples, links: links.map(String), anchors };
}

/** A heading's anchor on GitHub. */
function slugOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

const below = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`);

export const PAGES = [...readdirSync(ROOT), ...below('docs'), ...below('examples')]
  .filter((path) => path.endsWith('.md'))
  .sort()
  .map((path) => parsePage(path, readFileSync(join(ROOT, path), 'utf8')));
