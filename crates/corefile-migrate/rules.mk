# Follows the runbooks against a real API server. It is heavy, and so not part of `make test`.
KUBERNETES_TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/corefile-migrate/kubernetes-1.34.3

.PHONY: test-runbook
test-runbook: $(KUBERNETES_TOOLS)/bin/kube-apiserver
	cargo test --locked -p corefile-migrate --test cluster_runbook --no-run
	PATH="$(KUBERNETES_TOOLS)/bin:$$PATH" unshare --map-root-user --net sh -c \
	  'ip link set lo up && cargo test --offline -p corefile-migrate --test cluster_runbook -- --ignored --nocapture'

$(KUBERNETES_TOOLS)/bin/kube-apiserver:
	micromamba create -y -q -p $(KUBERNETES_TOOLS) -c conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd openssl
