import { type ChartFacts, instance, openOn, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { recorded } from '../recorded';

/** Also the name of its service account, which the IAM role trusts. */
export const AWS_CONTROLLER = 'aws-load-balancer-controller';

export const AWS_CONTROLLER_NAMESPACE = 'kube-system';

export const AWS_CONTROLLER_CHART: RepositoryChart = {
  repository: 'https://aws.github.io/eks-charts',
  name: AWS_CONTROLLER,
  version: '3.5.0',
};

export function awsControllerFacts(withCertManager: boolean): ChartFacts {
  const facts = recorded(AWS_CONTROLLER_CHART, {
    images: [{ image: `public.ecr.aws/eks/${AWS_CONTROLLER}`, repositoryKeys: ['image.repository'] }],
    pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
  });
  if (withCertManager) return { ...facts, needs: ['cert-manager.io'] };
  const { Certificate: _certificates, Issuer: _issuers, ...others } = facts.renders ?? {};
  return { ...facts, renders: { ...others, Secret: ['aws-load-balancer-tls'] } };
}

export function awsControllerTraffic(): Traffic[] {
  return [
    {
      name: AWS_CONTROLLER,
      namespace: AWS_CONTROLLER_NAMESPACE,
      labels: instance(AWS_CONTROLLER),
      listens: [openOn(9443), scrapedOn(8080)],
      // A dozen of AWS's APIs, and the instance's metadata.
      reaches: 'anywhere',
      leavesNamespaceOpen: true,
    },
  ];
}
