import fc from 'fast-check';
import { SILENT } from '../../lib/base/diagnostics';
import { FORMATS } from '../../lib/base/schema/formats';
import { SchemaValidator } from '../../lib/base/schema/validator';
import { withValue } from '../../lib/base/with-value';
import { propsChecks } from '../../lib/kernel/props-checks';
import { PROPS_SCHEMAS } from '../../lib/kernel/validation';
import { walk } from '../../lib/review/objects';
import { INFRA, ISSUER, ingress, sso } from '../support/edge';

const GOOD = {
  ClusterChartProps: {
    kubernetesVersion: '1.34',
    common: INFRA,
    modules: {
      networking: { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: 24 } },
      ingress: ingress({ certManager: { clusterIssuer: ISSUER } }),
      auth: sso(),
      logging: { type: 'loki', loki: { tsdbStartDate: '2024-11-20' } },
    },
  },
  FleetOutline: {
    hub: 'a',
    clusters: [{ name: 'a', labels: { env: 'prod' }, props: { kubernetesVersion: '1.34' } }],
    defaults: { common: INFRA },
  },
};

test.each(Object.entries(GOOD))(
  'the check of %s that is compiled at build time gives the verdict of the validator',
  (name, given) => {
    const good = JSON.parse(JSON.stringify(given));
    const paths: (string | number)[][] = [];
    walk(good, (_, path) => paths.push([...path], [...path, 'unknown']));
    const checks = propsChecks(Object.fromEntries(Object.entries(FORMATS).map(([name, { test }]) => [name, test])));
    const validator = new SchemaValidator(PROPS_SCHEMAS);
    const verdicts = new Set<boolean>();
    const values = fc.constantFrom(undefined, null, '', 'a b', 'none', -1, 1.5, true, [], {}, ['a'], { name: 'a' });
    fc.assert(
      fc.property(fc.constantFrom(...paths), values, (path, value) => {
        const props = JSON.parse(JSON.stringify(withValue(good, path, value)));
        const verdict = validator.validate(PROPS_SCHEMAS.named(name), props, SILENT);
        expect(checks[name]!(props)).toBe(verdict);
        verdicts.add(verdict);
      }),
      { seed: 20, numRuns: 1000 },
    );
    expect(verdicts.size).toBe(2);
  },
);
