import { type JsonObject, listAt, mapAt, type Reporter, valueAt } from '../../addon';

const DEVICE_KEYS = ['devices', 'deviceFilter', 'devicePathFilter'];

function namesDevices(selection: unknown): boolean {
  return DEVICE_KEYS.some((key) => {
    const value = valueAt(selection, key);
    return Array.isArray(value) ? value.length > 0 : Boolean(value);
  });
}

/** Whether Ceph gets any storage. `spec` is the CephCluster's, with the choice of disks as its `storage`. */
export function hasStorage(spec: JsonObject): boolean {
  const selection = mapAt(spec, 'storage');
  const nodes = listAt(selection, 'nodes');
  if (valueAt(spec, 'external', 'enable') === true || listAt(selection, 'storageClassDeviceSets').length > 0)
    return true;
  if (nodes.length === 0 && selection.useAllNodes === false) return false;
  return [selection, ...nodes].some((one) => namesDevices(one) || valueAt(one, 'useAllDevices') === true);
}

/** The chart has both switches on, and Rook then ignores a choice of disks and formats every empty one. */
export function diskSwitches(selection: JsonObject): JsonObject {
  return {
    useAllNodes: listAt(selection, 'nodes').length > 0 ? false : undefined,
    useAllDevices: selection.useAllDevices === true,
  };
}

/** Reports a disk selection that selects more than it seems to, or nothing. `report` points at the selection. */
export function checkDisks(spec: JsonObject, report: Reporter): void {
  const selection = mapAt(spec, 'storage');
  const nodes = listAt(selection, 'nodes');
  const noDisk = 'so Ceph gets no disk, and ceph-block is not the default StorageClass';
  if (nodes.length > 0 && selection.useAllNodes === true) {
    report
      .at('useAllNodes')
      .error('makes Rook ignore nodes and take disks on every node', 'set it to false, or remove nodes');
  } else if (!hasStorage(spec)) {
    if (nodes.length === 0 && selection.useAllNodes === false) {
      report.at('useAllNodes').warn(`is false and no node is named, ${noDisk}`, 'add nodes');
    } else {
      const where = nodes.length > 0 ? 'the named nodes' : 'every node';
      report.warn(
        `names no device, ${noDisk}`,
        `name devices, or write useAllDevices: true to have Rook format every empty disk of ${where}`,
      );
    }
  } else if (selection.useAllDevices === true) {
    if (![selection, ...nodes].some(namesDevices)) return;
    report.error('names devices, but useAllDevices lets Rook format other empty disks too', 'remove one of the two');
  } else if (!namesDevices(selection)) {
    for (const [index, node] of nodes.entries()) {
      if (namesDevices(node) || valueAt(node, 'useAllDevices') === true) continue;
      report.at('nodes', index).warn('names no device, so it gives Ceph no disk', 'name its devices');
    }
  }
}
