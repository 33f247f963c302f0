import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import type { CommonProps } from '../../kernel/common-props';
import { environmentOf } from '../../kernel/environment';
import { NAMESPACES_UNIT } from '../../kernel/namespaces';
import { addShared } from '../../kernel/shared-units';

export function checkPriorityClass({ priorityClassName, priorityClassValue }: CommonProps, report: Reporter): void {
  if (priorityClassValue === undefined) return;
  const field = report.at('priorityClassValue');
  if (priorityClassName === undefined) {
    field.error('has no class to make', 'add priorityClassName');
  } else if (priorityClassName.startsWith('system-')) {
    field.error('cannot make a class whose name starts with system-', 'remove it, or choose another name');
  }
}

/** Makes the class, if asked to. It is among the namespaces, since no pod that names it can start before it exists. */
export function ensurePriorityClass(scope: Construct): void {
  const { common, units } = environmentOf(scope);
  const { priorityClassName: name, priorityClassValue: value } = common;
  if (name === undefined || value === undefined || (units && !units.includes(NAMESPACES_UNIT))) return;
  const priorityClass = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value };
  addShared(scope, { name: NAMESPACES_UNIT, keep: true }, priorityClass);
}
