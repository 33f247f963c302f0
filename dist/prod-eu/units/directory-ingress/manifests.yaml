apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: directory-login
    app.kubernetes.io/name: login-proxy
  name: directory-login
  namespace: forecastle
spec:
  selector:
    matchLabels:
      app.kubernetes.io/instance: directory-login
      app.kubernetes.io/name: login-proxy
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: directory-login
        app.kubernetes.io/name: login-proxy
    spec:
      automountServiceAccountToken: false
      containers:
        - command:
            - sh
            - "-c"
            - |
              cd "$WORK_DIR" || exit 1
              domain=$(sed -n 's/^search.* svc[.]\([^ ]*\).*/\1/p' /etc/resolv.conf)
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
                  if [ ! -f "$file" ] || holds 'sha256:[0-9a-f]{64}'; then continue; fi
                  if holds '[$]2[aby][$](0[4-9]|1[0-9])[$][./A-Za-z0-9]{53}|[$][156][$](rounds=[0-9]+[$])?[./A-Za-z0-9]{1,16}[$][./A-Za-z0-9]{22,86}'
                  then echo "  user $(basename "$file") password $(cat "$file")"
                  else echo "# The key $(basename "$file") holds no password hash, and is ignored."; fi
                done
                echo "listen login
                mode http
                bind $POD_IP:8080
                timeout connect 5s
                timeout client 1h
                timeout server 1h
                acl known http_auth(users)"
                for file in "$USERS_DIR"/*; do
                  if [ -f "$file" ] && holds 'sha256:[0-9a-f]{64}'
                  then echo "  acl known req.fhdr(authorization),bytes(6),b64dec,sha2(256),hex,lower -m str $(cut -d: -f2 "$file")"; fi
                done
                [ "$SCHEME" = http ] || echo "  http-request redirect scheme https code 301 unless { req.hdr(x-forwarded-proto) -i https }"
                echo "  http-request auth realm 'Authentication Required' unless known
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
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SCHEME
              value: https
            - name: UI_SERVICE
              value: forecastle.forecastle
            - name: UI_PORT
              value: "80"
            - name: USERS_DIR
              value: "/users"
            - name: WORK_DIR
              value: "/work"
          image: "docker.io/haproxytech/kubernetes-ingress:3.2.12"
          livenessProbe:
            tcpSocket:
              port: http
          name: login
          ports:
            - containerPort: 8080
              name: http
          readinessProbe:
            tcpSocket:
              port: http
          resources:
            limits:
              cpu: "1"
              memory: "128Mi"
            requests:
              cpu: "10m"
              memory: "32Mi"
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              add:
                - NET_BIND_SERVICE
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: "/users"
              name: users
              readOnly: true
            - mountPath: "/work"
              name: work
      enableServiceLinks: false
      nodeSelector:
        pool: infra
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
      volumes:
        - name: users
          secret:
            optional: true
            secretName: ui-users
        - emptyDir:
            medium: Memory
          name: work
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: directory-login
    app.kubernetes.io/name: login-proxy
  name: directory-login
  namespace: forecastle
spec:
  ports:
    - name: http
      port: 8080
  selector:
    app.kubernetes.io/instance: directory-login
    app.kubernetes.io/name: login-proxy
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
  name: forecastle
  namespace: forecastle
spec:
  ingressClassName: haproxy
  rules:
    - host: directory.prod-eu.example.com
      http:
        paths:
          - backend:
              service:
                name: directory-login
                port:
                  number: 8080
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - directory.prod-eu.example.com
      secretName: directory-tls
