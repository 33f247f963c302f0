import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { masked } from '../../lib/review/mask';
import { RANDOM, withoutRandomData } from '../../lib/review/random-data';

const pem = (body: string) => `-----BEGIN CERTIFICATE-----\n${body}\n-----END CERTIFICATE-----`;

test.each([
  ['a name keeps its stem', 'shop-migrate-x8z1', 'shop-migrate-x9q2', `shop-migrate-${RANDOM}`],
  ['an argument keeps its flag', '--token=abc', '--token=abd', `--token=${RANDOM}`],
  ['a URL keeps its host', 'db://app:abc@db/shop', 'db://app:xyz@db/shop', `db://app:${RANDOM}@db/shop`],
  ['a file keeps its other lines', 'a: x1\nb: 2\nc: y1', 'a: x2\nb: 2\nc: y2', `a: ${RANDOM}\nb: 2\nc: ${RANDOM}`],
  ['a date goes whole', 'at 2026-12-29', 'at 2026-12-30', `at ${RANDOM}`],
  ['base64 goes with its padding', 'QUJD/w==', 'QUJE+Q==', RANDOM],
  ['a certificate goes whole', `ca: ${pem('a\nsame')}\n`, `ca: ${pem('b\nsame\nc')}\n`, `ca: ${RANDOM}\n`],
  ['a fixed certificate stays', `${pem('a')}\nx1`, `${pem('a')}\nx2`, `${pem('a')}\n${RANDOM}`],
  ['a UUID goes whole', randomUUID(), randomUUID(), RANDOM],
])('%s', (_, first, second, expected) => {
  expect(withoutRandomData({ list: [first], fixed: 1 }, { list: [second], fixed: 1 })).toEqual({
    list: [expected],
    fixed: 1,
  });
});

test('the result does not depend on what was drawn', () => {
  const drawn = fc.stringMatching(/^[A-Za-z0-9+/]{16}$/);
  const text = (one: string) => `user: app\npassword: "${one}"\nurl: https://app:${one}@db`;
  fc.assert(
    fc.property(drawn, drawn, (a, b) => {
      fc.pre(a !== b);
      expect(withoutRandomData(text(a), text(b))).toBe(text(RANDOM));
    }),
    { seed: 1 },
  );
});

describe('a masked Secret', () => {
  const secret = (password: string) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'login', annotations: { 'kubectl.kubernetes.io/last-applied-configuration': password } },
    data: { user: Buffer.from('admin').toString('base64') },
    stringData: { password },
  });

  test('keeps its keys alone', () => {
    expect(masked(secret('CANARY'))).toEqual({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login', annotations: {} },
      data: { user: '<secret>', password: '<secret>' },
    });
  });

  test('with a salt, still shows which value changed', () => {
    const [before, after]: any[] = ['CANARY1', 'CANARY2'].map((one) => masked(secret(one), 'salt').data);
    expect([before.user === after.user, before.password === after.password]).toEqual([true, false]);
    expect(JSON.stringify([before, after])).not.toContain('CANARY');
  });
});
