import { ApiObject, JsonPatch, Testing } from 'cdk8s';
import { PersistentVolumeClaim } from 'cdk8s-plus-28';
import { Release, Unit } from '../../lib';
import { isProtectionRenderer } from '../../lib/kernel/protection/post-renderer';

const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
const chartOfOurs = { repository: 'https://charts.example.com', name: 'db', version: '1.0.0' };
const object = (kind: string, name: string) => ({ apiVersion: 'v1', kind, metadata: { name, namespace: 'shop' } });

describe('data protection in a stock chart', () => {
  test('marks what holds data in a unit, and nothing else', () => {
    const chart = Testing.chart();
    const unit = new Unit(chart, 'shop').add(object('PersistentVolumeClaim', 'plain'), object('ConfigMap', 'config'));
    new PersistentVolumeClaim(unit, 'a', { metadata: { name: 'plus' } });
    new PersistentVolumeClaim(chart, 'b', { metadata: { name: 'outside' } });
    const marks = Testing.synth(chart).map(({ metadata }) => [metadata.name, metadata.annotations?.[PRUNE]]);
    expect(Object.fromEntries(marks)).toEqual({ plain: 'disabled', plus: 'disabled' });
  });

  test('gives a release the post-renderer once, after later patches too', () => {
    const chart = Testing.chart();
    const release = new Release(chart, 'db', { namespace: 'shop', chart: chartOfOurs });
    const written = () => Testing.synth(chart).find(({ kind }) => kind === 'HelmRelease');
    expect(written().metadata.annotations[PRUNE]).toBe('disabled');
    ApiObject.of(release).addJsonPatch(JsonPatch.add('/spec/postRenderers', [{ kustomize: {} }]));
    ApiObject.of(release).metadata.addLabel('team', 'shop');
    expect(written().spec.postRenderers.map(isProtectionRenderer)).toEqual([false, true]);
    expect(written().metadata.labels).toEqual({ team: 'shop' });
  });
});
