import { checkIngressKeys, type Reporter } from '../../addon';
import { DEFAULT_BLOCK_SIZE } from '../../components/calico/values';
import type { CiliumConfig, NetworkingConfig, TigeraOperatorConfig } from './props';

/** The operator's limits for an IPv4 block. */
const CALICO_BLOCKS = { shortest: 20, longest: 32 };
/** A longer prefix leaves a node no address for a pod. */
const LONGEST_CILIUM_MASK = 30;

export function checkNetworking({ type, tigeraOperator, cilium, overrides }: NetworkingConfig, report: Reporter): void {
  if (type === 'calico' && tigeraOperator) checkCalico(tigeraOperator, report.at('tigeraOperator'));
  if (type === 'cilium') checkCilium(cilium, report.at('cilium'));
  checkIngressKeys(overrides?.ingresses, ['hubble', 'whisker'], report.at('overrides', 'ingresses'));
}

function checkCalico({ cni, podCidr, blockSize }: TigeraOperatorConfig, report: Reporter): void {
  const { shortest, longest } = CALICO_BLOCKS;
  const size = blockSize ?? DEFAULT_BLOCK_SIZE;
  if (cni === 'AmazonVPC' && podCidr !== undefined) {
    report.at('podCidr').error('cannot be set when cni is AmazonVPC: pods get addresses of the VPC', 'remove it');
  } else if (podCidr === undefined) {
    if (blockSize !== undefined)
      report.at('podCidr').error('is required when blockSize is set', 'add it, or remove blockSize');
  } else if (size < shortest || size > longest) {
    report.at('blockSize').error(`must be from ${shortest} to ${longest}, not ${size}`);
  } else if (prefixLength(podCidr) > size) {
    report.at('podCidr').error(`is smaller than one block of /${size}`, 'widen the range, or raise blockSize');
  }
}

function checkCilium(cilium: CiliumConfig | undefined, report: Reporter): void {
  if (!cilium) {
    report.error('is required when type is cilium', 'add it, with podCidr and maskSize');
    return;
  }
  const shortest = prefixLength(cilium.podCidr);
  const size = /^\d+$/.test(String(cilium.maskSize)) ? Number(cilium.maskSize) : Number.NaN;
  if (!(size >= shortest && size <= LONGEST_CILIUM_MASK)) {
    report
      .at('maskSize')
      .error(
        `must be a whole number from ${shortest}, the prefix length of podCidr, to ${LONGEST_CILIUM_MASK}, not "${cilium.maskSize}"`,
        'write the prefix length alone, such as 24',
      );
  }
}

function prefixLength(cidr: string): number {
  return Number(cidr.split('/')[1]);
}
