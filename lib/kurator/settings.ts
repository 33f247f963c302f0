import { defineAttachment } from '../kernel/attachment';

/** How a fleet's hub and members work together. */
export interface FleetSettings {
  /**
   * The cluster that gets the hub's parts. It may be a member.
   * @default 'hub'
   * @format dns-label
   */
  readonly hub?: string;
  /**
   * Puts all that the members install into the hub's tree, so that they need no Flux of their own.
   * @default false
   */
  readonly driveFromHub?: boolean;
  /**
   * Names the plugins' Helm releases as Kurator does, so that Flux takes a running install over.
   * @default false
   */
  readonly kuratorReleaseNames?: boolean;
}

/** An app's settings, which win over those of each of its fleets. */
export const APP_FLEET_SETTINGS = defineAttachment<FleetSettings>('fleet-settings');
