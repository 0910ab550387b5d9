// The Corefiles that are timed. All are migrated from FROM to TO.

export const FROM = "1.3.1";
export const TO = "1.14.2";

const address = (index: number): string => `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
const times = (count: number, text: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => text(index)).join("");

/** kubeadm's Corefile for CoreDNS 1.3.1. */
export const kubeadm = `.:53 {
    errors
    health
    kubernetes cluster.local in-addr.arpa ip6.arpa {
       pods insecure
       upstream
       fallthrough in-addr.arpa ip6.arpa
       ttl 30
    }
    prometheus :9153
    forward . /etc/resolv.conf
    cache 30
    loop
    reload
    loadbalance
}
`;

/** Each block needs an edit and gets two findings. */
export const blocks = (count: number): string =>
  times(count, (index) => `zone${index}.example:53 {\n    errors\n    cache 30\n    proxy . ${address(index)}\n}\n`);

/** Each block needs five edits, over two rounds. */
export const clusterBlocks = (count: number): string =>
  times(count, (index) => kubeadm.replace(".:53", `zone${index}.example:53`).replace("forward", "proxy"));

export const hosts = (count: number): string =>
  `.:53 {\n    hosts {\n${times(count, (index) => `        ${address(index)} host${index}.example\n`)}    }\n}\n`;

export const findings = (count: number): string =>
  `.:53 {\n    cache {\n${times(count, (index) => `        option${index}\n`)}    }\n}\n`;

export const documents = (count: number): string =>
  times(
    count,
    (index) =>
      `---\nkind: ConfigMap\nmetadata:\n  name: dns${index}\ndata:\n  Corefile: |\n    .:53 {\n        proxy . ${address(index)}\n    }\n`,
  );
