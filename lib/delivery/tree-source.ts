import type { Reporter } from '../base/diagnostics';
import { placeInRepository } from '../base/repository';
import { FORMATS } from '../base/schema/formats';
import type { DeliverySettings, RemoteSource } from '../engines/delivery';
import type { Engine } from '../engines/engine';
import { ENGINES, engineOf } from '../engines/engines';
import { FLUX_NAMESPACE } from '../kernel/kubernetes';
import type { FleetAppProps } from './fleet-app-props';

/** `git@host:path`, which git hosts offer to copy and Flux refuses. */
const SCP_FORM = /^([\w.-]+@[\w.-]+):\/?(\S+)$/;
const ARTIFACT = /^(oci:\/\/[\w.-]+(?::\d+)?(?:\/[a-z0-9._-]+)+)(?::(\w[\w.-]*))?$/;

/** Where the clusters get the tree from. No message quotes a URL, which may hold a token. */
export function deliverySettings(props: FleetAppProps, outdir: string, report: Reporter): DeliverySettings {
  const { gitUrl, ociUrl, sourceName: name = FLUX_NAMESPACE } = props;
  const gitPath = props.gitPath ?? (ociUrl ? '' : (placeInRepository(outdir) ?? 'dist'));
  const steps = gitPath.split('/').filter((step) => step !== '' && step !== '.');
  if (steps.includes('..')) report.at('gitPath').error('must stay inside the repository');
  if (gitUrl !== undefined && ociUrl !== undefined) report.at('ociUrl').error('is given beside gitUrl', 'choose one');
  if (gitUrl === undefined && props.gitBranch !== undefined)
    report.at('gitBranch').error('has no effect without gitUrl');
  if ((gitUrl ?? ociUrl) === undefined && props.sourceSecret !== undefined) {
    report.at('sourceSecret').error('has no effect without gitUrl or ociUrl');
  }
  const engine = engineOf(props.delivery);
  checkEngineProps(engine, props, report);
  const path = steps.join('/');
  if (ociUrl !== undefined) {
    return { source: { kind: 'OCIRepository', name, path }, remote: artifact(ociUrl, props, report.at('ociUrl')) };
  }
  const remote =
    gitUrl === undefined
      ? undefined
      : repository(gitUrl, engine.source.defaultSecret ?? name, props, report.at('gitUrl'));
  return { source: { kind: 'GitRepository', name, path }, remote };
}

function checkEngineProps(engine: Engine, props: FleetAppProps, report: Reporter): void {
  if (!engine.source.readsArtifacts && props.ociUrl !== undefined) {
    report.at('ociUrl').error(`is for Flux and Argo CD: ${engine.title} reads git alone`);
  }
  if (!engine.can.hasSourceObject && props.sourceName !== undefined) {
    report.at('sourceName').error('is for Flux', 'remove it, or for Rancher Fleet use rancherFleet.name');
  }
  if (engine.source.needsUrl && (props.gitUrl ?? props.ociUrl) === undefined) {
    report.error(`${engine.title} needs the address of the repository`, 'give --git-url or --oci-url, or the prop');
  }
  for (const { title, ownProps = [] } of Object.values(ENGINES).filter((other) => other !== engine)) {
    for (const key of ownProps) if (props[key] !== undefined) report.at(key).error(`is for ${title}`, 'remove it');
  }
}

function repository(
  given: string,
  sshSecret: string,
  props: FleetAppProps,
  report: Reporter,
): RemoteSource | undefined {
  const url = given.replace(SCP_FORM, 'ssh://$1/$2');
  if (!/^(https?|ssh):/.test(url) || !FORMATS.url.test(url)) {
    report.error('must be an https://, http:// or ssh:// URL, or git@host:path');
    return undefined;
  }
  const { protocol, username, password } = new URL(url);
  const isSsh = protocol === 'ssh:';
  if (password || (username && !isSsh)) {
    report.error('holds a login, which would be committed', 'take it out, and name a Secret with sourceSecret');
    return undefined;
  }
  return {
    url,
    ref: { branch: props.gitBranch ?? 'main' },
    secretName: props.sourceSecret ?? (isSsh ? sshSecret : undefined),
  };
}

function artifact(given: string, { sourceSecret }: FleetAppProps, report: Reporter): RemoteSource | undefined {
  const [, url, tag = 'latest'] = ARTIFACT.exec(given) ?? [];
  if (url) return { url, ref: { tag }, secretName: sourceSecret };
  report.error('must be oci://host/path or oci://host/path:tag, with a lower-case path and no login');
  return undefined;
}
