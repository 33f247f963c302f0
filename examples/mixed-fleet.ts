// EKS, kubeadm and k3s clusters from one set of layers. Flotilla makes no machine, role, zone or bucket.
import { Fleet, FleetApp } from 'cdk8s-flotilla';

const app = new FleetApp();

const role = (cluster: string, name: string) => ({
  credentials: {
    workloadIdentity: {
      annotations: { 'eks.amazonaws.com/role-arn': `arn:aws:iam::111122223333:role/${cluster}-${name}` },
    },
  },
});

new Fleet(app, 'fleet', {
  clusters: [
    { name: 'cloud-eu', labels: { site: 'eks', region: 'eu-west-1' } },
    { name: 'cloud-us', labels: { site: 'eks', region: 'us-east-2' } },
    { name: 'factory', labels: { site: 'kubeadm', subnet: '192.0.2' } },
    { name: 'shop-1', labels: { site: 'k3s' } },
    { name: 'shop-2', labels: { site: 'k3s' } },
  ],

  defaults: ({ name }) => ({
    kubernetesVersion: '1.34',
    modules: {
      ingress: {
        baseDomain: `${name}.example.com`,
        haproxy: { type: 'single', service: { type: 'LoadBalancer' } },
        certManager: { clusterIssuer: { name: 'letsencrypt', email: 'platform@example.com', type: 'http01' } },
      },
      monitoring: { type: 'prometheus' },
    },
  }),

  groups: [
    {
      name: 'eks',
      selector: { matchLabels: { site: 'eks' } },
      props: ({ name, labels: { region } }) => ({
        modules: {
          aws: { region, clusterAutoscaler: role(name, 'autoscaler'), ebsCsiDriver: role(name, 'ebs') },
          loadBalancer: { type: 'aws', aws: { region, ...role(name, 'load-balancers') } },
          dns: { zones: { public: { type: 'route53', domain: 'example.com', ...role(name, 'dns') } } },
          ingress: { haproxy: { tls: { provider: 'wildcard' } } },
          dr: { type: 'eks', velero: { eks: { region, bucketName: `example-${name}`, ...role(name, 'velero') } } },
        },
      }),
    },
    {
      // Made with no kube-proxy. Its backups go to an S3 store on the site, and it has its own StorageClass.
      name: 'kubeadm',
      selector: { matchLabels: { site: 'kubeadm' } },
      props: ({ name, labels: { subnet } }) => {
        const bucket = (bucketName: string) => ({ endpoint: `s3.${name}.example.com`, bucketName });
        return {
          common: { apiServerAddress: `${subnet}.2:6443` },
          modules: {
            networking: { type: 'cilium', kubeProxy: 'none', cilium: { podCidr: '10.20.0.0/16', maskSize: 24 } },
            loadBalancer: { type: 'metallb', metallb: { pools: { lan: { addresses: [`${subnet}.240/28`] } } } },
            dr: {
              type: 'on-premises',
              velero: { backend: 'externalEndpoint', externalEndpoint: bucket('velero') },
              etcdBackup: { type: 's3', s3: bucket('etcd') },
            },
            utilities: { headlamp: { type: 'token-auth' } },
          },
        };
      },
    },
    {
      // One node with no Traefik. k3s brings the pod network, storage and the load balancer.
      name: 'k3s',
      selector: { matchLabels: { site: 'k3s' } },
      props: {
        common: { profile: 'small' },
        modules: {
          monitoring: {
            type: 'prometheusAgent',
            prometheusAgent: { remoteWrite: [{ url: 'https://metrics.example.com/api/v1/push' }] },
          },
        },
      },
    },
  ],
});

app.synth();
