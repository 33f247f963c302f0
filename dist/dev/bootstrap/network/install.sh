#!/bin/sh
# Installs the pod network on the cluster of the current kubectl context, so that Flux can run.
# Flux then adopts what this installed. From then on, change the network through the tree and not with this.
set -eu
here=$(dirname "$0")

helm upgrade --install calico-crds crd.projectcalico.org.v1 --repo https://docs.tigera.io/calico/charts --version v3.32.1 --namespace tigera-operator --values "$here"/calico-crds.values.yaml --wait
helm upgrade --install tigera-operator tigera-operator --repo https://docs.tigera.io/calico/charts --version v3.32.1 --namespace tigera-operator --values "$here"/tigera-operator.values.yaml
