/** For a fix that Rancher Fleet would act on too, perhaps by moving or deleting what it runs. */
export function afterFleet(fix: string): string {
  return `${fix} (not while Rancher Fleet deploys this file: it would change what Fleet runs)`;
}
