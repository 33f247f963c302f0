import type { SecretReference } from '../../addon';

export interface SlackReceiver {
  /**
   * Of an incoming webhook. A referenced Secret has `url`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly webhookUrl?: string | SecretReference;
}

export interface PagerDutyReceiver {
  /**
   * The integration key of the Events API v2. A referenced Secret has `key`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly routingKey?: string | SecretReference;
}

export interface OpsgenieReceiver {
  /**
   * A referenced Secret has `key`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly apiKey?: string | SecretReference;
  /**
   * For an account in another region.
   * @default 'https://api.opsgenie.com/'
   * @format url
   */
  readonly apiUrl?: string;
}

export interface EmailReceiver {
  /** One address, or several with commas between them. */
  readonly to: string;
  readonly from: string;
  /** The SMTP server, as `host:port`. It must offer TLS. */
  readonly smarthost: string;
  /** @default - no login */
  readonly username?: string;
  /**
   * Of `username`. A referenced Secret has `password`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly password?: string | SecretReference;
}

export interface WebhookReceiver {
  /**
   * It gets Alertmanager's JSON. A referenced Secret has `url`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly url?: string | SecretReference;
}

/** Which alerts go where. It needs at least one receiver, and an alert goes to every route that it fits. */
export interface AlertRoute {
  /** @default ['critical', 'warning'] */
  readonly severities?: readonly ('critical' | 'warning' | 'info')[];
  /**
   * The alerts' label `namespace`. Some alerts on the whole cluster have none, and fit only a route without this field.
   * @default - every alert
   */
  readonly namespaces?: readonly string[];
  /** @default - none */
  readonly slack?: SlackReceiver;
  /** @default - none */
  readonly pagerDuty?: PagerDutyReceiver;
  /** @default - none */
  readonly opsgenie?: OpsgenieReceiver;
  /** @default - none */
  readonly email?: EmailReceiver;
  /** @default - none */
  readonly webhook?: WebhookReceiver;
}
