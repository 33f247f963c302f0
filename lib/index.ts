export { ConfigError, type Diagnostic } from './core/diagnostics';
export type { JsonObject, JsonValue } from './core/json';
export type { KubernetesObject } from './core/kubernetes';
