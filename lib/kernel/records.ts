import type { EndpointRecord, GuardRecord, ImageRecord, RuntimeObject } from './inventory';
import type { FileSet } from './model';
import { defineRegistry } from './registry';

// What constructs register for the cluster's inventory and folder.

/** The addresses that a cluster serves. Of two records with one name, the later replaces the earlier. */
export const ENDPOINTS = defineRegistry<EndpointRecord>('flotilla/endpoints');

/** APIs that an add-on takes the cluster to have, beside those that the user lists. */
export const ASSUMED_APIS = defineRegistry<string>('flotilla/assumed-apis');

export const GUARDS = defineRegistry<GuardRecord>('flotilla/guards');

export const IMAGES = defineRegistry<ImageRecord>('flotilla/images');

export const RUNTIME_OBJECTS = defineRegistry<RuntimeObject>('flotilla/runtime-objects');

export const LOCAL_CHARTS = defineRegistry<{ readonly name: string; readonly files: FileSet }>('flotilla/local-charts');

/** The namespaces of the platform's own software, as opposed to those of users' workloads. */
export const SYSTEM_NAMESPACES = defineRegistry<string>('flotilla/system-namespaces');
