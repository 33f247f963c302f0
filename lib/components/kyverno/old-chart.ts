import type { Construct } from 'constructs';
import {
  type ChartFacts,
  type JsonObject,
  type Placement,
  patching,
  podPatch,
  type RepositoryChart,
} from '../../addon';
import { bitnamiImages } from '../bitnami';
import { recorded } from '../recorded';
import { CONTROLLERS, KYVERNO_CHART, KYVERNO_NAMESPACE } from './chart';

/** The chart that Kurator installs. */
export const OLD_KYVERNO_CHART: RepositoryChart = { ...KYVERNO_CHART, version: '3.0.0' };

const JOBS = ['admissionReports', 'clusterAdmissionReports'].map((job) => ({
  key: `cleanupJobs.${job}.image`,
  withdrawn: 'docker.io/bitnami/kubectl:1.26.4',
}));

/** The image of each container, by the path of its values. */
const IMAGES = {
  'admissionController.container': 'kyverno',
  'admissionController.initContainer': 'kyvernopre',
  backgroundController: 'background-controller',
  cleanupController: 'cleanup-controller',
  reportsController: 'reports-controller',
};

/** Whether a version or range gives a chart from before 3.3, whose values have another shape. */
export function isOldKyverno(version: string): boolean {
  const { subset, validRange } = require('semver') as typeof import('semver');
  return validRange(version) !== null && subset(version, '<3.3.0');
}

export function oldKyverno(
  scope: Construct,
  placement: Placement,
  pinned: boolean,
): ChartFacts & { chart: RepositoryChart; values: JsonObject; spec?: JsonObject } {
  const { images, repairs } = bitnamiImages(JOBS, pinned);
  const facts = recorded(OLD_KYVERNO_CHART, {
    images: [
      ...images,
      ...Object.entries(IMAGES).map(([key, name]) => ({
        image: `ghcr.io/kyverno/${name}`,
        registryKeys: [`${key}.image.registry`],
      })),
    ],
    pullSecretValues: (name) => {
      const secrets = { imagePullSecrets: [{ name }] };
      return { ...eachController(secrets), admissionController: { container: secrets } };
    },
    advisory: {
      message:
        "the policy plugin installs Kyverno 1.10 (chart 3.0.0), which gets no more fixes, and a frozen copy of its Jobs' withdrawn kubectl image",
      fix: `set kyverno.chart.version to ${KYVERNO_CHART.version}`,
    },
  });
  return {
    ...facts,
    chart: OLD_KYVERNO_CHART,
    values: {
      ...repairs,
      ...eachController(placement),
      fullnameOverride: 'kyverno',
    },
    spec: patching(podPatch(scope, { kind: 'CronJob' }, placement, KYVERNO_NAMESPACE)),
  };
}

function eachController(values: JsonObject): JsonObject {
  if (Object.values(values).every((value) => value === undefined)) return {};
  return Object.fromEntries(CONTROLLERS.map((name) => [name.replace('-c', 'C'), values]));
}
