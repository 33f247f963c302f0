import { REALM } from './basic-auth';
import { CRYPT_HASH, LOGIN_DIGEST } from './password-hashes';

export const LOGIN_PORT = 8080;

/**
 * Runs haproxy, and reloads it when the files in `USERS_DIR` change. Only a well-formed hash enters the configuration,
 * and no configuration lacks the check. Kubernetes turns two dollar signs into one, so the script has no such pair.
 */
export const LOGIN_PROXY_SCRIPT = `cd "$WORK_DIR" || exit 1
domain=$(sed -n 's/^search.* svc[.]\\([^ ]*\\).*/\\1/p' /etc/resolv.conf)
[ -n "$domain" ] || domain=cluster.local
holds() { [ "$(grep -c '' "$file")" = 1 ] && grep -Eqx "$1" "$file"; }
configuration() {
  echo "global
  maxconn 1000
  nbthread 2
  hard-stop-after 1m
resolvers cluster
  parse-resolv-conf
  timeout resolve 5s
  hold timeout 1h
userlist users"
  for file in "$USERS_DIR"/*; do
    if [ ! -f "$file" ] || holds '${LOGIN_DIGEST}'; then continue; fi
    if holds '${CRYPT_HASH}'
    then echo "  user $(basename "$file") password $(cat "$file")"
    else echo "# The key $(basename "$file") holds no password hash, and is ignored."; fi
  done
  echo "listen login
  mode http
  bind $POD_IP:${LOGIN_PORT}
  timeout connect 5s
  timeout client 1h
  timeout server 1h
  acl known http_auth(users)"
  for file in "$USERS_DIR"/*; do
    if [ -f "$file" ] && holds '${LOGIN_DIGEST}'
    then echo "  acl known req.fhdr(authorization),bytes(6),b64dec,sha2(256),hex,lower -m str $(cut -d: -f2 "$file")"; fi
  done
  [ "$SCHEME" = http ] || echo "  http-request redirect scheme https code 301 unless { req.hdr(x-forwarded-proto) -i https }"
  echo "  http-request auth realm '${REALM}' unless known
  http-request del-header authorization
  server ui $UI_SERVICE.svc.$domain:$UI_PORT resolvers cluster init-addr libc,none"
}
changed() {
  configuration > next.cfg
  if cmp -s next.cfg haproxy.cfg; then return 1; fi
  grep '^#' next.cfg
  mv next.cfg haproxy.cfg
}
changed
haproxy -W -db -f haproxy.cfg &
proxy=$!
trap 'sleep 5; kill -USR1 $proxy; wait $proxy; exit' TERM
while sleep 2 && kill -0 $proxy; do
  if changed; then kill -USR2 $proxy; fi
done
exit 1
`;
