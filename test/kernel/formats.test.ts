import { FORMATS } from '../../lib/base/schema/formats';

const SAMPLES: Record<keyof typeof FORMATS, [good: string[], bad: string[]]> = {
  'dns-label': [
    ['a', '0-a'],
    ['', 'A', 'a.b', '-a', 'a'.repeat(64), 'a\n'],
  ],
  'dns-subdomain': [['a.b-c'], ['a..b', 'a_b', 'a.']],
  hostname: [
    ['apps.example.com', 'localhost'],
    ['https://a.com', 'a.com:443', '10.0.0.1', 'A.com', '*.a.com'],
  ],
  email: [['a+b@example.com'], ['a', 'a@', 'a b@c.d', 'a@b..c']],
  date: [['2024-02-29'], ['2023-02-29', '2024-1-1', '2024-13-01']],
  cidr: [
    ['10.0.0.0/8', 'fd00::/64'],
    ['10.1/16', '010.0.0.0/8', '10.0.0.0/33', '10.0.0.0'],
  ],
  'ipv4-cidr': [['0.0.0.0/0'], ['fd00::/64']],
  quantity: [
    ['500m', '1.5Gi', '1e3', '2'],
    ['10GB', '1K', '1 Gi', '', '-1Gi'],
  ],
  'go-duration': [
    ['720h0m0s', '1.5h', '0'],
    ['30d', '10', ''],
  ],
  'prometheus-duration': [
    ['30d', '1h30m', '0'],
    ['1.5h', '30m1h', ''],
  ],
  'prometheus-size': [
    ['120GB', '1.5TiB', '0'],
    ['120Gi', '120G'],
  ],
  cron: [
    ['*/15 * * * *', '0/15 1-3,5 ? JAN-mar sun', '@midnight', '@every 1h'],
    ['* * * * * *', '* * *', '* * * * 7', '* * L * *', '5-1 * * * *', '*/0 * * * *', 'CRON_TZ=UTC 0 1 * * *'],
  ],
  'zoned-cron': [['CRON_TZ=Europe/Rome 0 1 * * *', '@daily'], ['CRON_TZ=UTC']],
  url: [
    ['https://a.com/b?c', 'oci://host:5000/x'],
    ['a.com', 'host:9000', 'https://', 'https://a b'],
  ],
};

test.each(Object.entries(SAMPLES))('%s', (name, [good, bad]) => {
  expect([...good, ...bad].filter(FORMATS[name as keyof typeof FORMATS].test)).toEqual(good);
});
