#!/bin/sh
# Installs the pod network on the cluster of the current kubectl context, so that Flux can run.
# Flux then adopts what this installed. From then on, change the network through the tree and not with this.
set -eu
here=$(dirname "$0")
# Helm 4 applies server-side, and would go on owning its fields: Flux could never remove one.
case $(helm version --short) in v3.*) client_side= ;; *) client_side=--server-side=false ;; esac

helm upgrade --install calico-crds crd.projectcalico.org.v1 --repo https://docs.tigera.io/calico/charts --version v3.32.1 --namespace tigera-operator --values "$here"/calico-crds.values.yaml $client_side --wait
helm upgrade --install tigera-operator tigera-operator --repo https://docs.tigera.io/calico/charts --version v3.32.1 --namespace tigera-operator --values "$here"/tigera-operator.values.yaml $client_side
