import { posix } from 'node:path';
import type { JsonObject } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import type { ClusterModel } from '../../kernel/model';
import type { TreeSource } from '../../kernel/tree-app';
import { FILE_LIST } from '../../kernel/tree-files';

/** In steps, so that one more unit seldom restarts the controllers. */
const WORKER_STEP = 50;
const MOST_WORKERS = 200;

/** An older controller refuses to start with the feature gate. */
const BEFORE_CANCELLING = [6, 7].flatMap((minor) => Array.from({ length: 10 }, (_, patch) => `v2.${minor}.${patch}`));

/** What Flux leaves out of a source by default, and no longer does once the source has rules of its own. */
const DEFAULT_RULES =
  `*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml
  appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml
  .flux.yaml`.split(/\s+/);

/**
 * A kustomize component for Flux's own manifests, whose patches also serve `kubectl patch`. `shared` is a source that the
 * user owns, such as the one of `flux bootstrap`.
 */
export function settingsFiles({ name, units, releases }: ClusterModel, shared?: TreeSource): Map<string, string> {
  // A unit or release that waits holds a worker, so there is one for each, and one for the root.
  const needed = Math.max(units.length, releases.length) + 1;
  const workers = Math.min(MOST_WORKERS, Math.ceil(needed / WORKER_STEP) * WORKER_STEP);
  const target = { kind: 'Deployment', name: '(kustomize|helm)-controller' };
  const labelSelector = `app.kubernetes.io/version notin (${BEFORE_CANCELLING.join()})`;
  const patches = [
    { path: 'workers.yaml', target },
    { path: 'cancel-waiting.yaml', target: { ...target, labelSelector } },
    ...(shared ? [withoutOtherClusters(name, shared)] : []),
  ];
  return new Map([
    ['kustomization.yaml', toYaml({ apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', patches })],
    ['workers.yaml', addingFlags(`--concurrent=${workers}`, '--requeue-dependency=5s')],
    ['cancel-waiting.yaml', addingFlags('--feature-gates=CancelHealthCheckOnNewRevision=true')],
  ]);
}

function addingFlags(...flags: readonly string[]): string {
  return toYaml(flags.map((value) => ({ op: 'add', path: '/spec/template/spec/containers/0/args/-', value })));
}

/** The rest of the repository stays in, since the user's other Kustomizations read it. */
function withoutOtherClusters(cluster: string, { kind, name, path }: TreeSource): JsonObject {
  const root = literalPattern(posix.join('/', path, '/'));
  const ours = ['bootstrap/', 'charts/', 'flux/', 'units/', 'inventory.json', FILE_LIST];
  const others = path === '' ? ours.map((entry) => `/*/${entry}`) : [`${root}*`];
  const value = `${[...DEFAULT_RULES, ...others, `!${root}${cluster}/`].join('\n')}\n`;
  return { patch: toYaml([{ op: 'add', path: '/spec/ignore', value }]), target: { kind, name } };
}

/** A path as a pattern of an ignore file. */
export function literalPattern(path: string): string {
  return path.replace(/[\\*?[\]]/g, '\\$&');
}
