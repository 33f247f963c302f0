import { valueAt } from '../addon';
import type { BundleJob } from './content';

/** Whether a bundle sets an option, which is named by its dotted path. */
export function isSet({ resolved }: BundleJob, option: string): boolean {
  const value = valueAt(resolved.options, ...option.split('.'));
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** Warns of each option in a table that is set. The table says what happens instead. */
export function warnOfOptions(job: BundleJob, engine: string, table: Readonly<Record<string, string>>): void {
  for (const [option, fix] of Object.entries(table)) {
    if (isSet(job, option)) job.resolved.at(...option.split('.')).warn(`${engine} has no equivalent`, fix);
  }
}

/** Warns of the settings of order and pace that only Rancher Fleet has. */
export function warnOfRolloutAndStates({ config, report }: BundleJob, engine: string): void {
  for (const [index, { acceptedStates = [] }] of (config.dependsOn ?? []).entries()) {
    if (acceptedStates.every((state) => state === 'Ready')) continue;
    report.at('dependsOn', index, 'acceptedStates').warn(`${engine} has no equivalent, and waits for Ready`);
  }
  if (config.rolloutStrategy?.maxNew !== undefined) {
    report.at('rolloutStrategy', 'maxNew').warn(`${engine} has no equivalent`, 'size the waves with maxUnavailable');
  }
}
