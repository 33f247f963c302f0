import { type JsonObject, type Placement, settle } from '../../addon';
import { RANCHER_WORKSPACE } from '../../rancher/names';
import type { FleetAgentConfig, FleetAgentSettings, FleetControllerConfig } from './props';

export function controllerValues(controller: FleetControllerConfig, placement: Placement): JsonObject {
  const { workers, priorityClassName, config = {}, env = {}, shards, imageScan } = controller;
  const { systemDefaultRegistry, agentWorkers, ...sameNames } = config;
  const extraEnv = [
    // The chart's own switch for this one also turns on debug logs everywhere.
    ...(env.devMode ? [{ name: 'CATTLE_DEV_MODE', value: 'true' }] : []),
    ...(env.cpuPprofPeriod ? [{ name: 'FLEET_CPU_PPROF_PERIOD', value: env.cpuPprofPeriod }] : []),
  ];
  return settle({
    ...placement,
    ...sameNames,
    agent: reconciler(agentWorkers),
    controller: reconciler(workers),
    global: systemDefaultRegistry && { cattle: { systemDefaultRegistry } },
    priorityClassName,
    clusterEnqueueDelay: env.clusterEnqueueDelay,
    extraEnv: extraEnv.length > 0 ? extraEnv : undefined,
    shards,
    imagescan: imageScan === undefined ? undefined : { enabled: imageScan },
  }) as JsonObject;
}

export function agentValues(agent: FleetAgentConfig, placement: Placement): JsonObject {
  const { apiServerURL, apiServerCA, agentTLSMode, garbageCollectionInterval, tokenName, clientID, labels } = agent;
  return {
    apiServerURL,
    apiServerCA,
    agentTLSMode,
    garbageCollectionInterval,
    clusterNamespace: agent.clusterNamespace ?? RANCHER_WORKSPACE,
    tokenName,
    clientID,
    labels,
    agent: reconciler(agent.agentWorkers),
    fleetAgent: placement,
  };
}

/** The charts want the counts as text. */
function reconciler(
  workers: FleetAgentSettings['agentWorkers'] | FleetControllerConfig['workers'],
): JsonObject | undefined {
  const counts = Object.entries(workers ?? {}).flatMap(([kind, count]) => (count ? [[kind, String(count)]] : []));
  return counts.length > 0 ? { reconciler: { workers: Object.fromEntries(counts) } } : undefined;
}
