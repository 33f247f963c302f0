import { toYaml } from '../../base/yaml/writer';
import { NOTES } from './names';

/** Argo CD has no health check for an Application, and without one the root's waves do not wait. */
const APPLICATION_HEALTH = `local notes = obj.metadata.annotations or {}
if notes["${NOTES.awaited}"] == nil then
  return { status = "Healthy", message = "Nothing waits for it" }
end
local status = obj.status or {}
local health, compared, sync = status.health or {}, status.sync or {}, status.operationState or {}
if health.status == "Healthy" and compared.status == "Synced" and sync.phase == "Succeeded" then
  return { status = "Healthy" }
end

-- Degraded ends the root's attempt, and its next one takes the newest commit.
local result, runsHook = sync.syncResult or {}, false
for _, task in ipairs(result.resources or {}) do
  runsHook = runsHook or (task.hookType ~= nil and task.hookPhase == "Running")
end
local isOutdated = sync.phase == "Running" and sync.finishedAt == nil and compared.status == "OutOfSync"
  and (result.revision or "") ~= "" and result.revision ~= compared.revision
if isOutdated and not runsHook then
  return { status = "Degraded", message = "Its sync is behind a newer commit" }
end
local os = require "os"
local since = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) - tonumber(notes["${NOTES.timeout}"]))
if obj.metadata.creationTimestamp >= since then
  return { status = "Progressing", message = sync.message }
end
if (sync.startedAt or since) < since and (health.lastTransitionTime or since) < since then
  return { status = "Degraded", message = "Not ready in time: " .. (sync.message or "") }
end
return { status = "Healthy", message = "Only a new Application is waited for" }
`;

/** A kustomize component for Argo CD's own manifests, whose patch also serves a server-side apply. */
export function settingsFiles(namespace: string): Map<string, string> {
  const settings = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'argocd-cm', namespace },
    data: {
      'kustomize.buildOptions': '--enable-helm',
      'resource.customizations.health.argoproj.io_Application': APPLICATION_HEALTH,
    },
  };
  const patches = [{ path: 'argocd-cm.yaml', target: { kind: 'ConfigMap', name: 'argocd-cm' } }];
  return new Map([
    ['kustomization.yaml', toYaml({ apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', patches })],
    ['argocd-cm.yaml', toYaml(settings)],
  ]);
}
