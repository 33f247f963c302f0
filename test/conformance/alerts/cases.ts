import type { Series } from './promtool';

/** What makes an alert fire, what does not, and how many minutes both run if not 150. */
type Case = readonly [firing: Series, quiet: Series, minutes?: number];

/** One series decides, and the others are the same both times. */
const one = (
  name: string,
  bad: number | string,
  good: number | string,
  others: Series = {},
  minutes?: number,
): Case => [{ ...others, [name]: bad }, { ...others, [name]: good }, minutes];
const GROWS = '0+60';
const counting = (name: string, others?: Series) => one(name, GROWS, 7, others);
/** Every observation is in the last bucket, or in the first. */
const slow = (histogram: string) =>
  one(`${histogram}_bucket{le="0.5"}`, 0, GROWS, {
    [`${histogram}_bucket{le="20"}`]: GROWS,
    [`${histogram}_bucket{le="+Inf"}`]: GROWS,
  });
const slowOnAverage = (summary: string) => one(`${summary}_sum`, '0+30', '0+1', { [`${summary}_count`]: GROWS });
const missing = (name: string): Case => [{}, { [name]: 1 }];

const responses = (code: string) => `haproxy_backend_http_responses_total{proxy="shop",code="${code}"}`;
const SERVED = { [responses('2xx')]: '0+600' };
const routed = (code: number) =>
  `envoy_cluster_upstream_rq_xx{namespace="envoy-gateway-system",envoy_cluster_name="httproute/shop/shop/rule/0",envoy_response_code_class="${code}"}`;
const HEALTH = 'elasticsearch_cluster_health';
const EXPORTER = 'job="logging/opensearch-exporter"';
const LAST_BACKUP = 'velero_backup_last_successful_timestamp{schedule="full"}';
const etcd = (...members: (number | string)[]): Series =>
  Object.fromEntries(members.map((values, index) => [`up{job="kube-etcd",instance="${index}"}`, values]));
const machines = (...ids: string[]): Series =>
  Object.fromEntries(ids.map((id, node) => [`machine_cpu_cores{machine_id="${id}",node="${node}"}`, 4]));
const flux = (labels: string) => `gotk_resource_info{customresource_kind="HelmRelease",name="loki",${labels}}`;
const minio = (metric: string) => `minio_cluster_${metric}{job="JOB"}`;
const grafana = (status: number) =>
  `grafana_http_request_duration_seconds_count{handler="/login",status_code="${status}"}`;
const etcdBackup = (time: string) =>
  `kube_cronjob_status_last_${time}_time{namespace="kube-system",cronjob="etcd-backup-s3"}`;
const WEBHOOK = 'name="validation.gatekeeper.sh"';
const REJECTIONS = 'apiserver_admission_webhook_rejection_count';

/** `JOB` stands for the job that the alert selects, where several releases have the same alert. */
export const CASES: Record<string, Case> = {
  AwsLoadBalancersNotReconciled: counting('controller_runtime_reconcile_errors_total{job="JOB",controller="service"}'),
  DnsRecordsNotSynced: one('external_dns_controller_last_sync_timestamp_seconds', 60, GROWS),
  ExternalSecretNotSynced: one('externalsecret_status_condition{condition="Ready",status="False"}', 1, 0),
  SecretStoreUnusable: one('clustersecretstore_status_condition{condition="Ready",status="False"}', 1, 0),
  GatewayCutOffFromController: one('envoy_control_plane_connected_state{namespace="envoy-gateway-system"}', 0, 1),
  RouteFailing: one(routed(5), '0+120', '0+6', { [routed(2)]: '0+600' }),
  MetalLbConfigRefused: one('metallb_k8s_client_config_stale_bool', 1, 0),
  MetalLbPeerLost: one('metallb_bgp_session_up', 0, 1),
  TargetDown: [{ 'up{job="grafana"}': 0 }, { 'up{job="grafana"}': 1, 'up{job="kube-proxy"}': 0 }],
  ControlPlaneComponentDown: one('up{job="kube-scheduler"}', '1 then 0', 0),
  ControlPlanePodNotReady: one('kube_pod_status_ready{namespace="kube-system",condition="true",pod="etcd-a"}', 0, 1),
  etcdInsufficientMembers: [etcd(1, '1 then 0', '1 then 0'), etcd(1, 1, '1 then 0')],
  NodeMachineIDCollision: [machines('a', 'b', 'b'), machines('a', 'b', '', '')],
  GrafanaFailureRate: one(grafana(500), '0+600', '0+1', { [grafana(200)]: GROWS }),
  CoreDNSPanic: counting('coredns_panics_total'),
  CoreDNSSlow: slow('coredns_dns_request_duration_seconds'),
  CoreDNSUpstreamSlow: slow('coredns_proxy_request_duration_seconds'),
  CoreDNSHealthCheckFailing: counting('coredns_health_request_failures_total'),
  ProbeFailing: one('probe_success', 0, 1),
  FluxNotReady: [
    { [flux('ready="False"')]: '1 then _', [flux('ready="Unknown"')]: '_ then 1' },
    { [flux('ready="True"')]: 1, [flux('ready="False",suspended="true"')]: 1 },
    20,
  ],
  FluxSuspended: [{ [flux('ready="True",suspended="true"')]: 1 }, { [flux('ready="True",suspended="false"')]: 1 }],

  LoadBalancerDown: one('up{job="JOB"}', 0, 1),
  LoadBalancerServerDown: one('haproxy_server_status{job="JOB",state="DOWN"}', 1, 0),
  LoadBalancerBackendDown: one('haproxy_backend_status{job="JOB",state="DOWN"}', 1, 0),
  EtcdBackupFailing: one(etcdBackup('successful'), 100, 260, { [etcdBackup('schedule')]: 200 }),
  ClusterAutoscalerScaleUpFailing: counting('cluster_autoscaler_failed_scale_ups_total'),
  ClusterAutoscalerCloudErrors: counting('cluster_autoscaler_errors_total{type="cloudProviderError"}'),

  CertificateNotReady: one('certmanager_certificate_ready_status{condition="True"}', 0, 1),
  NginxIngressDown: missing('nginx_ingress_controller_build_info{namespace="ingress-nginx"}'),
  NginxIngressFailedReload: one('nginx_ingress_controller_config_last_reload_successful', 0, 1),
  NginxIngressFailureRate: one('nginx_ingress_controller_requests{status="502"}', GROWS, '0+1', {
    'nginx_ingress_controller_requests{status="200"}': GROWS,
  }),
  NginxIngressLatencyTooHigh: slow('nginx_ingress_controller_request_duration_seconds'),
  NginxIngressCertificateExpiration: one('nginx_ingress_controller_ssl_expire_time_seconds', 86400, 30 * 86400),
  HaproxyIngressDown: missing('haproxy_process_start_time_seconds{namespace="ingress-haproxy"}'),
  HaproxyIngressFailureRate: one(responses('5xx'), '0+100', '0+10', SERVED),
  HaproxyIngressClientErrorRate: one(responses('4xx'), '0+100', '0+10', SERVED),
  HaproxyIngressServerErrors: one('haproxy_server_response_errors_total', '0+10', '0+1', {
    haproxy_server_http_responses_total: GROWS,
  }),
  HaproxyIngressConnectionErrors: one('haproxy_backend_connection_errors_total', '0+600', '0+1'),
  HaproxyIngressNoServer: counting(responses('5xx'), {
    'haproxy_backend_active_servers{proxy="shop"}': 0,
    'haproxy_backend_backup_servers{proxy="shop"}': 0,
  }),
  HaproxyIngressQueueing: one('haproxy_backend_current_queue', 3, 0),
  HaproxyIngressDenyingConnections: one('haproxy_frontend_denied_connections_total', '0+6000', GROWS),
  HaproxyIngressLatencyTooHigh: one('haproxy_backend_response_time_average_seconds{proxy="shop"}', 6, 1, SERVED),
  HaproxyIngressHealthChecksFailing: counting('haproxy_server_check_failures_total'),
  HaproxyIngressFailedSync: one('haproxy_unable_to_sync_configuration', 1, 0),

  CalicoDataplaneFailing: counting('felix_int_dataplane_failures'),
  CalicoIpsetFailing: counting('felix_ipset_errors'),
  CalicoIptablesReadFailing: counting('felix_iptables_save_errors'),
  CalicoIptablesWriteFailing: counting('felix_iptables_restore_errors'),
  CalicoNftablesFailing: counting('felix_nft_errors'),
  CalicoLoggingFailing: counting('felix_log_errors'),
  TyphaLoggingFailing: counting('typha_log_errors'),
  TyphaPingSlow: slowOnAverage('typha_ping_latency'),
  TyphaWriteSlow: slowOnAverage('typha_client_write_latency_secs'),
  CiliumEndpointsNotRegenerating: counting('cilium_endpoint_regenerations_total{outcome="fail"}', {
    'cilium_endpoint_regenerations_total{outcome="success"}': GROWS,
  }),
  CiliumControllersFailing: one('cilium_controllers_failing', 1, 0),
  CiliumMapAlmostFull: one('cilium_bpf_map_pressure', 0.95, 0.5),

  GatekeeperFailingOpen: counting(`apiserver_admission_webhook_fail_open_count{${WEBHOOK}}`),
  GatekeeperFailingClosed: counting(`${REJECTIONS}{${WEBHOOK},error_type="calling_webhook_error"}`, {
    [`${REJECTIONS}{${WEBHOOK},error_type="no_error"}`]: GROWS,
  }),

  FluentdOutputFailing: one('fluentd_output_status_retry_wait', 30, 0),
  FluentdQueueGrowing: one('fluentd_output_status_buffer_queue_length', '0+1', 20),
  FluentBitOutputFailing: counting('fluentbit_output_retries_total'),
  FluentBitDroppingLogs: counting('fluentbit_output_dropped_records_total'),
  OpenSearchDown: [{ [`up{${EXPORTER}}`]: 1 }, { [`up{${EXPORTER}}`]: 1, [`${HEALTH}_status{${EXPORTER}}`]: 1 }],
  OpenSearchRed: one(`${HEALTH}_status{color="red"}`, 1, 0),
  OpenSearchYellow: one(`${HEALTH}_number_of_data_nodes`, 3, 1, { [`${HEALTH}_status{color="yellow"}`]: 1 }),
  OpenSearchShardsUnsettled: one(`${HEALTH}_relocating_shards`, 1, 0, { [`${HEALTH}_initializing_shards`]: 0 }),
  OpenSearchTasksPending: one(`${HEALTH}_number_of_pending_tasks`, 1, 0),
  OpenSearchAlmostFull: one('elasticsearch_filesystem_data_available_bytes', 10, 50, {
    elasticsearch_filesystem_data_size_bytes: 100,
  }),

  CephHealthError: one('ceph_health_status', 2, 1),
  CephHealthWarning: one('ceph_health_status', 1, 0),
  MinioDriveOffline: one(minio('drive_offline_total'), 1, 0),
  MinioServerOffline: one(minio('nodes_offline_total'), 1, 0),
  MinioAlmostFull: one(minio('capacity_usable_free_bytes'), 5, 50, { [minio('capacity_usable_total_bytes')]: 100 }),
  VeleroBackupFailed: counting('velero_backup_partial_failure_total{schedule="full"}', {
    'velero_backup_failure_total{schedule="full"}': 0,
  }),
  VeleroBackupInvalid: counting('velero_backup_validation_failure_total{schedule="full"}'),
  VeleroNoRecentBackup: one(LAST_BACKUP, 0, 2 * 3600, {}, 26 * 60),
  VeleroNoBackup: one(LAST_BACKUP, '_', 0, { 'velero_backup_attempt_total{schedule="full"}': 1 }, 26 * 60),
};
