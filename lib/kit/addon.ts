import { isDeepStrictEqual } from 'node:util';
import { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { definedOf } from '../base/json';
import { didYouMean } from '../base/suggest';
import { buildWithServices, builtBy, mayBeRebuilt } from '../kernel/builds';
import { ChartState, ORDER } from '../kernel/chart-state';
import { type Environment, environmentOf, propsSourceOf, reporterFor, setEnvironment } from '../kernel/environment';
import { Release } from '../kernel/helm/release';
import type { SecretRecord } from '../kernel/inventory';
import { NAMESPACES_UNIT } from '../kernel/namespaces';
import { addCheck } from '../kernel/phases';
import { ENDPOINTS } from '../kernel/records';
import { mergeSecretRecords, REQUIRED_SECRETS } from '../kernel/secrets/registries';
import { offerServices } from '../kernel/services';
import { reportInStockApp } from '../kernel/stock-chart';
import { treeAppOf } from '../kernel/tree-app';
import { Unit } from '../kernel/unit';
import { type AddonProps, type AddonRules, checkAddonProps } from './addon-rules';
import { NETWORK_POLICIES_UNIT } from './network/names';
import { type Services, servicesOf } from './services';

/** What an add-on's build function receives. */
export interface BuildContext extends Environment {
  /** The services that Flotilla defines. For one of your own, call its `use`. */
  readonly services: Services;
}

/**
 * A construct that users configure: a module, a plugin, a bundle, or one of your own. The type parameters are the names
 * of the releases and of the URLs that it can have.
 */
export abstract class Addon<ReleaseName extends string = string, UrlName extends string = string> extends Construct {
  /** Its Helm releases, by the name of the HelmRelease. Which of them exist depends on its props. */
  get releases(): { readonly [Name in ReleaseName]?: Release } {
    const releases = this.node.findAll().filter(Release.isRelease);
    return Object.fromEntries(releases.map((release) => [release.name, release])) as Record<ReleaseName, Release>;
  }

  /** The addresses that it serves, by the endpoint's name. Read them once the chart has its ingress and auth modules. */
  get urls(): { readonly [Name in UrlName]?: string } {
    const urls = this.currentUrls();
    if (!ChartState.of(this).step) {
      addCheck(this, () => {
        if (isDeepStrictEqual(urls, this.currentUrls())) return;
        environmentOf(this).report.error(
          'its urls were read before an add-on was added that changes them',
          'add the ingress and auth modules first',
        );
      });
    }
    return urls as Record<UrlName, string>;
  }

  /** The Secrets that it reads, as the inventory lists them, with no value. */
  get secrets(): readonly SecretRecord[] {
    return [...mergeSecretRecords(builtBy(this)?.all(REQUIRED_SECRETS) ?? []).values()];
  }

  /**
   * Validates the props, offers the add-on's services and builds it. Call it once, from the constructor. `build` runs
   * again if an add-on that is added later offers a service that it asked for, so it must change nothing outside `this`.
   * Outside `FleetApp`, bad props throw a `ConfigError` with every error.
   */
  protected assemble<Config>(
    rules: AddonRules<Config>,
    props: Config & AddonProps,
    build: (context: BuildContext) => void,
  ): void {
    const { key, builtIn } = rules;
    const report = reporterFor(this, builtIn ? [...(builtIn.section ? [builtIn.section] : []), key] : ['addons', key]);
    const prepared = propsSourceOf(this)?.prepared;
    if (prepared || checkAddonProps(rules, props, report)) {
      const above = environmentOf(this);
      const environment: Environment = {
        ...above,
        report,
        system: rules.system,
        common: { ...above.common, ...definedOf(props.common), ...treeAppOf(this)?.common },
        givenServices: { ...above.givenServices, ...definedOf(props.services) },
        allowLiteralSecrets: props.allowLiteralSecrets ?? above.allowLiteralSecrets,
        units: props.units,
      };
      setEnvironment(this, environment);
      if (!prepared) offerServices(this, rules.offers?.(props), report);
      const run = (): void => {
        build({ ...environment, services: servicesOf(this) });
        if (props.units) this.keepUnits(props.units, report.at('units'));
      };
      buildWithServices(this, run, { order: builtIn?.order ?? ORDER.addons, key });
    }
    if (!prepared) reportInStockApp(this, mayBeRebuilt(this));
  }

  private currentUrls(): Record<string, string> {
    const endpoints = builtBy(this)?.all(ENDPOINTS) ?? [];
    return Object.fromEntries(endpoints.flatMap(({ name, url }) => (url === undefined ? [] : [[name, url]])));
  }

  private keepUnits(wanted: readonly string[], report: Reporter): void {
    const units = this.node.findAll().filter(Unit.isUnit);
    const shared = environmentOf(this).common.networkPoliciesEnabled === false ? [] : [NETWORK_POLICIES_UNIT];
    const names = [NAMESPACES_UNIT, ...shared, ...units.map((unit) => unit.unitName)];
    for (const name of wanted.filter((one) => !names.includes(one))) {
      report.error(`there is no unit "${name}"; the units are ${names.join(', ')}`, didYouMean(name, names));
    }
    for (const unit of units.filter((one) => !wanted.includes(one.unitName))) unit.drop();
  }
}
