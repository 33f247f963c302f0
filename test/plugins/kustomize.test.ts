import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart } from '../../lib';
import { synthApp } from '../../lib/testing';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';

const { PATH } = process.env;
afterEach(() => {
  process.env.PATH = PATH;
});

function synthTwo() {
  const plugins = { kustomize: [{ name: 'app', folder: folderWith({ 'kustomization.yaml': '' }) }] };
  return synthApp((app) => {
    for (const name of ['a', 'b']) new ClusterChart(app, name, { plugins });
  });
}

test('with neither program, the error says what to install', () => {
  process.env.PATH = folderWith();
  expect(refusal(synthTwo)).toMatch(/kustomize\[0\].folder: needs kustomize or kubectl/);
});

test('kubectl stands in for kustomize, and builds a folder once for all clusters', () => {
  const script = `#!/bin/sh\necho "$1" >> "$0.log"\necho '{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}'\n`;
  process.env.PATH = folderWith({ kubectl: script });
  chmodSync(join(process.env.PATH, 'kubectl'), 0o755);
  expect(synthTwo().map((cluster) => cluster.all('ConfigMap').length)).toEqual([1, 1]);
  expect(readFileSync(join(process.env.PATH, 'kubectl.log'), 'utf8')).toBe('kustomize\n');
});
