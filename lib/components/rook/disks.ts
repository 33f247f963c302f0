import { type JsonObject, listAt, type Reporter, valueAt } from '../../addon';

const DEVICE_KEYS = ['devices', 'deviceFilter', 'devicePathFilter'];

function namesDevices(selection: unknown): boolean {
  return DEVICE_KEYS.some((key) => {
    const value = valueAt(selection, key);
    return Array.isArray(value) ? value.length > 0 : Boolean(value);
  });
}

/**
 * The two switches that go with a choice of disks. The chart has both on, and Rook then ignores the choice and formats
 * every empty disk.
 */
export function diskSwitches(selection: JsonObject): JsonObject {
  const nodes = listAt(selection, 'nodes');
  return {
    useAllNodes: nodes.length > 0 ? false : undefined,
    useAllDevices: [selection, ...nodes].some(namesDevices) ? false : undefined,
  };
}

/** Says where a choice of disks takes more than it seems to, or nothing. `selection` is the CephCluster's `storage`. */
export function checkDisks(selection: JsonObject, report: Reporter): void {
  const nodes = listAt(selection, 'nodes');
  const fromClaims = listAt(selection, 'storageClassDeviceSets').length > 0;
  if (nodes.length > 0 && selection.useAllNodes === true) {
    report
      .at('useAllNodes')
      .error('makes Rook ignore nodes and take disks on every node', 'set it to false, or remove nodes');
  } else if (nodes.length === 0 && selection.useAllNodes === false) {
    if (!fromClaims) report.at('useAllNodes').warn('is false and no node is named, so Ceph gets no disk', 'add nodes');
  } else if (![selection, ...nodes].some(namesDevices)) {
    if (selection.useAllDevices !== undefined) return;
    report.warn(
      `names no device, so Rook formats every empty disk of ${nodes.length > 0 ? 'the named nodes' : 'every node'}`,
      'name devices, or confirm it with extraArgs.cephClusterSpec.storage.useAllDevices: true',
    );
  } else if (selection.useAllDevices === true) {
    report.error(
      'names devices, but useAllDevices in extraArgs lets Rook format other empty disks too',
      'remove one of the two',
    );
  } else if (!namesDevices(selection)) {
    for (const [index, node] of nodes.entries()) {
      if (namesDevices(node) || valueAt(node, 'useAllDevices') === true) continue;
      report
        .at('nodes', index)
        .warn('names no device while another node does, so it gives Ceph no disk', 'name its devices');
    }
  }
}
