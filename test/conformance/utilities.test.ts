import { synthCluster } from '../../lib/testing';
import { ingress, sso } from '../support/edge';
import { chartsOf, conforms, needs, render } from './support';

const withSso = {
  modules: { ingress: ingress(), auth: sso(), utilities: { headlamp: { type: 'sso', oidcGroup: 'ops' } } },
} as const;

conforms('Headlamp with tokens', { modules: { utilities: { headlamp: { type: 'token-auth', clusterRole: 'view' } } } });
conforms('Headlamp behind SSO', withSso, { install: false });

const cluster = synthCluster(withSso);

needs({ charts: chartsOf(cluster) }).test("the real chart grants no role, and takes the proxy's token", async () => {
  const rendered = await render(cluster);
  expect(
    rendered
      .of('headlamp')
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['Deployment', 'Service', 'ServiceAccount']);
  expect(rendered.find('Deployment', 'headlamp').spec.template.spec.containers[0].args).toContain('-proxy-auth=true');
});
