import { checkResources, type Reporter, typeScalar } from '../../addon';
import { refuseSecretValues } from '../../components/kurator/fleet-part';
import { checkGitSettings } from '../../rancher/objects';
import type { RancherFleetConfig } from './props';

const FOR_ANY_TYPE = ['type', 'agent', 'services', 'common', 'units', 'allowLiteralSecrets'];

export function checkRancherFleet(config: RancherFleetConfig, report: Reporter): void {
  if (config.type === 'agent') checkAgent(config, report);
  else checkController(config, report);
}

function checkAgent(config: RancherFleetConfig, report: Reporter): void {
  if (!config.agent) report.at('agent').error('is missing', 'give apiServerURL and tokenName');
  refuseSecretValues(config.agent?.values, { token: 'give it as agent.token' }, report.at('agent', 'values'));
  for (const [field, value] of Object.entries(config)) {
    if (value === undefined || FOR_ANY_TYPE.includes(field)) continue;
    report.at(field).error("is for the controller, which the type 'agent' does not install", 'remove it');
  }
}

function checkController(config: RancherFleetConfig, report: Reporter): void {
  const { type, agent, env = {}, shards = [], clusters = [], gitRepos = [], workers, imageScan } = config;
  if (agent) report.at('agent').error("is for the type 'agent': a controller installs its own");
  if (type === 'rancher' && config.chart) report.at('chart').error('cannot be set: Rancher chooses its Fleet');
  if (env.devMode) report.at('env', 'devMode').warn('is for debugging: a dead leader is not replaced');
  if (env.clusterEnqueueDelay) report.at('env', 'clusterEnqueueDelay').warn('is set, but no Fleet after 0.6 reads it');
  if (env.cpuPprofPeriod) report.at('env', 'cpuPprofPeriod').warn('is set, but no Fleet after 0.10 reads it');
  if (workers?.imagescan && !imageScan) report.at('workers', 'imagescan').warn('has no effect without imageScan');
  const ids = shards.map(({ id }) => id);
  for (const [index, { id, nodeSelector = {} }] of shards.entries()) {
    if (ids.indexOf(id) < index) report.at('shards', index, 'id').error('is the id of an earlier shard too');
    for (const [key, value] of Object.entries(type === 'rancher' ? nodeSelector : {})) {
      if (typeof typeScalar(value, true) === 'string') continue;
      report
        .at('shards', index, 'nodeSelector', key)
        .error(
          "would not stay text, since Fleet's chart writes it without quotes",
          'use a label whose value is a word',
        );
    }
  }
  for (const [index, { agentResources }] of clusters.entries()) {
    checkResources(agentResources, report.at('clusters', index, 'agentResources'));
  }
  for (const [index, repo] of gitRepos.entries()) {
    const at = report.at('gitRepos', index);
    checkGitSettings(repo, ids, at);
    if (repo.branch && repo.revision) at.at('branch').warn('has no effect beside a revision');
    if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/.test(repo.repo)) {
      at.at('repo').error('holds a login, which would be committed', 'name a Secret in clientSecretName');
    }
  }
}
