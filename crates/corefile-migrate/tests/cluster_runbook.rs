//! Follows runbooks, twice over, against a real API server on loopback. Run it with `make test-runbook`.
//!
//! There are no nodes: cluster/kubectl reports each rollout as finished, injects API errors and records every state.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use corefile_migrate::cluster::{Plan, PlanOptions, Step, plan};
use corefile_migrate::{Options, Verdict, check};
use serde_json::{Value, json};

const SET_UP: &str = r#"
openssl genrsa -out sa.key 2048 && echo token,admin,1,system:masters > tokens &&
kubectl config set-cluster test --server https://127.0.0.1:6443 --insecure-skip-tls-verify &&
kubectl config set-credentials admin --token token &&
kubectl config set-context test --cluster test --user admin && kubectl config use-context test"#;
const ETCD: &str = "exec etcd --data-dir etcd --unsafe-no-fsync";
const API_SERVER: &str = "exec kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir . --token-auth-file tokens \
    --service-account-key-file sa.key --service-account-signing-key-file sa.key --service-account-issuer test \
    --authorization-mode RBAC --disable-admission-plugins ServiceAccount";
/// These need a node, an editor or a control plane's own files.
const NOT_RUN: [&str; 2] = ["kubeadm-upgrade", "kubeadm-config"];

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl, and a network namespace of its own"]
fn runbooks_are_safe_to_follow_and_to_repeat() {
    let cluster = Cluster::start();
    let files: toml::Table = include_str!("cluster/plans.toml").parse().unwrap();
    let old = files["files"]["1.13"].as_str().unwrap().replace("errors", "errors # it's $(ours) `here`\t\\");
    let new = ".:53 {\n    health\n    ready\n    kubernetes cluster.local\n    forward . 192.0.2.1 {\n        max_concurrent 9\n    }\n}\n";
    for (platform, corefile, image, to, with_errors) in [
        ("kubeadm", &*old, "k8s.gcr.io/coredns:1.2.6", "1.12.1", true),
        ("kubernetes", new, "docker.io/coredns/coredns:1.8.4", "1.6.7", false),
        (
            "cluster-api",
            &*new.replace("max_concurrent 9", "max_fails 1"),
            "registry.k8s.io/coredns/coredns:v1.6.7",
            "1.7.0",
            false,
        ),
    ] {
        let pasted = cluster.install(corefile, image);
        let mut options = PlanOptions::default();
        (options.platform, options.image, options.migration.to) = (platform.into(), Some(image.into()), to.into());
        follow(
            &cluster,
            &plan(if platform == "kubernetes" { &pasted } else { corefile }, &options).unwrap(),
            with_errors,
        );
    }
}

fn follow(cluster: &Cluster, plan: &Plan, with_errors: bool) {
    let before = cluster.state();
    let (rollback, steps) = plan.steps.split_last().unwrap();
    let mut results = Vec::new();
    for pass in 0..2 {
        for step in steps.iter().filter(|step| !NOT_RUN.contains(&step.id)) {
            cluster.take(step, with_errors && pass == 0);
        }
        results.push(cluster.state());
    }
    assert_eq!(results[0], results[1], "a second pass changed something");
    assert_eq!(Some(image(&results[0].0)), plan.image.as_deref());
    assert_eq!(results[0].1["other"], "kept");
    assert_eq!(results[0].2 != before.2, plan.platform == "kubernetes", "coredns-custom changes where it was pasted");

    // An unobserved generation and a missing replica must each fail the verification.
    let verify = &steps.iter().find(|step| step.id == "verify").unwrap().commands;
    for status in ["observedGeneration", "updatedReplicas", "availableReplicas"] {
        cluster.run(&verify[0], 0);
        cluster.must(&format!(r#"kubectl -n kube-system patch deployment coredns --subresource status --type merge -p '{{"status":{{"{status}":1}}}}'"#));
        assert!(!cluster.run(&verify[1], 0).status.success(), "{status} is not verified");
    }
    for pass in 0..2 {
        cluster.take(rollback, with_errors && pass == 0);
        assert_eq!(cluster.state(), before, "the rollback did not restore everything");
    }
    cluster.assert_every_pod_could_always_start();
    println!("{}: {}", plan.platform, plan.steps.iter().map(|step| step.id).collect::<Vec<_>>().join(" "));
}

fn image(pod: &Value) -> &str {
    pod["containers"][0]["image"].as_str().unwrap()
}

struct Cluster {
    home: PathBuf,
    servers: Vec<Child>,
}

impl Cluster {
    fn start() -> Self {
        let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("cluster-{}", std::process::id()));
        fs::create_dir_all(&home).unwrap();
        let mut cluster = Self { home, servers: Vec::new() };
        cluster.must(SET_UP);
        for server in [ETCD, API_SERVER] {
            cluster.servers.push(cluster.shell(server).stderr(Stdio::null()).spawn().unwrap());
        }
        let is_up = |_| {
            std::thread::sleep(Duration::from_secs(1));
            cluster.shell("kubectl get namespace kube-system default").output().unwrap().status.success()
        };
        assert!((0..90).any(is_up), "the API server did not start");
        cluster.must(&format!("kubectl apply -f '{}/tests/cluster/definitions.yaml'", env!("CARGO_MANIFEST_DIR")));
        cluster
    }

    /// Returns the objects, as an operator would paste them.
    fn install(&self, corefile: &str, image: &str) -> String {
        let (named, labels) = (json!({"name": "coredns", "namespace": "kube-system"}), json!({"k8s-app": "kube-dns"}));
        let probe = if corefile.contains("ready") {
            json!({"path": "/ready", "port": 8181})
        } else {
            json!({"path": "/health", "port": 8080})
        };
        let pod = json!({
            "containers": [{"name": "coredns", "image": image, "readinessProbe": {"httpGet": probe}}],
            "volumes": [{"name": "config-volume", "configMap": {"name": "coredns", "items": [{"key": "Corefile", "path": "Corefile"}]}}],
        });
        let spec = json!({"replicas": 2, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
        let objects = json!({"apiVersion": "v1", "kind": "List", "items": [
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": named, "data": {"Corefile": corefile, "other": "kept"}},
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "coredns-custom", "namespace": "kube-system"},
             "data": {"office.server": "office.example {\n    forward . 192.0.2.2 {\n        max_concurrent 9\n    }\n}\n"}},
            {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": named, "spec": spec},
            {"apiVersion": "controlplane.cluster.x-k8s.io/v1beta1", "kind": "KubeadmControlPlane", "metadata": named},
        ]});
        fs::write(self.home.join("objects.json"), objects.to_string()).unwrap();
        self.must("kubectl wait --for condition=established crd --all && kubectl replace --force -f objects.json");
        self.must("kubectl -n kube-system get deployments,configmaps -o json > states");
        objects.to_string()
    }

    /// The pod template and the data of both ConfigMaps.
    fn state(&self) -> (Value, Value, Value) {
        let list: Value =
            serde_json::from_slice(&self.must(
                "kubectl -n kube-system get deployment/coredns configmap/coredns configmap/coredns-custom -o json",
            ))
            .unwrap();
        (
            list["items"][0]["spec"]["template"]["spec"].clone(),
            list["items"][1]["data"].clone(),
            list["items"][2]["data"].clone(),
        )
    }

    /// With errors, each command first fails at its first call to the server, then at its second, and so on.
    fn take(&self, step: &Step, with_errors: bool) {
        for command in &step.commands {
            // The lookup's pod is created, and never scheduled.
            let lookup = command.contains("nslookup");
            let command = command.replace("--rm -i ", "");
            for call in usize::from(with_errors && !lookup).. {
                let output = self.run(&command, call);
                if fs::remove_file(self.home.join("failed")).is_err() {
                    assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
                    break;
                }
                assert!(!output.status.success() || step.id == "backup", "error {call} went unnoticed: {command}");
            }
        }
    }

    /// In every recorded state, each pod that may still be running must be able to restart and become ready.
    fn assert_every_pod_could_always_start(&self) {
        let states = fs::read(self.home.join("states")).unwrap();
        let mut pods: Vec<Value> = Vec::new();
        for state in serde_json::Deserializer::from_slice(&states).into_iter::<Value>().map(Result::unwrap) {
            let Some(objects) = state["items"].as_array() else {
                pods.drain(..pods.len() - 1);
                continue;
            };
            pods.push(objects[0]["spec"]["template"]["spec"].clone());
            for pod in &pods {
                let name = &pod["volumes"][0]["configMap"]["name"];
                let mounted = objects[1..]
                    .iter()
                    .find(|object| object["metadata"]["name"] == *name)
                    .expect("a mounted ConfigMap is gone");
                let corefile = mounted["data"]["Corefile"].as_str().unwrap();
                let probed = pod["containers"][0]["readinessProbe"]["httpGet"]["path"].as_str().unwrap();
                assert_eq!(
                    check(corefile, &Options::on(image(pod))).unwrap().verdict,
                    Verdict::Starts,
                    "{pod}\n{corefile}"
                );
                assert!(corefile.contains(&probed[1..]), "{pod}\n{corefile}");
            }
        }
    }

    fn run(&self, command: &str, failing_call: usize) -> Output {
        let stand_in = format!("{}/tests/cluster", env!("CARGO_MANIFEST_DIR"));
        let script = format!(": > calls; export REAL_KUBECTL=$(command -v kubectl) PATH='{stand_in}':$PATH\n{command}");
        let control_plane = [("MANAGEMENT", "test"), ("NAMESPACE", "kube-system"), ("CONTROL_PLANE", "coredns")];
        self.shell(&script).envs(control_plane).env("FAIL_CALL", failing_call.to_string()).output().unwrap()
    }

    fn must(&self, command: &str) -> Vec<u8> {
        let output = self.shell(command).output().unwrap();
        assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.home).stdin(Stdio::null());
        shell.env("HOME", &self.home).env("TMPDIR", &self.home).env("KUBECONFIG", self.home.join("kubeconfig"));
        shell
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for server in self.servers.iter_mut().rev() {
            let _ = server.kill().and_then(|()| server.wait());
        }
        let _ = fs::remove_dir_all(&self.home);
    }
}
