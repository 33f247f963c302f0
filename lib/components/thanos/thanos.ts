import { Construct } from 'constructs';
import { addSizing, deepMerge, environmentOf, Release, Unit } from '../../addon';
import { THANOS_CHART, THANOS_FACTS } from './chart';
import type { ThanosOptions } from './hub';
import { addThanosMonitors } from './monitors';
import { thanosSizing } from './sizing';
import { hubTlsValues, thanosValues } from './values';

/** Thanos' query and store gateway, which read the members' sidecars and their bucket. */
export class Thanos extends Construct {
  constructor(scope: Construct, options: ThanosOptions) {
    super(scope, 'thanos');
    const { namespace, releaseName, tlsSecret, overrides } = options;
    addSizing(this, thanosSizing(releaseName ?? 'thanos'));
    const tls = tlsSecret === undefined ? undefined : hubTlsValues(tlsSecret, overrides?.values);
    new Release(new Unit(this, 'thanos', { claimsStorage: true }), 'thanos', {
      ...THANOS_FACTS,
      ...(releaseName && { releaseName, renders: undefined }),
      namespace,
      chart: THANOS_CHART,
      values: thanosValues(options, environmentOf(this).common),
      overrides: { ...overrides, values: deepMerge(overrides?.values, tls) },
    });
    addThanosMonitors(this, namespace, releaseName ?? 'thanos');
  }
}
