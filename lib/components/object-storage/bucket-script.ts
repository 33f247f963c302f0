import { type JsonObject, toYaml } from '../../addon';
import type { MinioBucket } from './values';

const CONNECT = `set -eu
config=$(dirname "$0")
mc() { command mc --config-dir "\${MC_CONFIG_DIR:-/etc/minio/mc}" "$@"; }
connect() {
  printf '%s\\n%s\\n' "$(cat "$config/rootUser")" "$(cat "$config/rootPassword")" |
    mc alias set store "http://$MINIO_ENDPOINT:$MINIO_PORT"
}
tries=0
until connect; do
  tries=$((tries + 1))
  [ "$tries" -lt 60 ]
  sleep 5
done
`;

function bucketScript(buckets: readonly MinioBucket[]): string {
  const steps = buckets.map(({ name, expiryDays }) => {
    const make = `mc mb --ignore-existing store/${name}\n`;
    if (expiryDays === undefined) return make;
    // An import replaces the rules, so the Job can run at every upgrade.
    const rules = { Rules: [{ ID: 'expiry', Status: 'Enabled', Expiration: { Days: expiryDays } }] };
    return `${make}echo '${JSON.stringify(rules)}' | mc ilm rule import store/${name}\n`;
  });
  return CONNECT + steps.join('');
}

/** The post-renderer's patch that replaces the script of the chart's bucket Job, which splits a password at its spaces. */
export function bucketScriptPatch(release: string, buckets: readonly MinioBucket[]): JsonObject {
  const patch = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: release },
    data: { initialize: bucketScript(buckets) },
  };
  return { target: { kind: 'ConfigMap', name: release }, patch: toYaml(patch) };
}
