//! Judges what stands beside the Corefile: the image, the probes, the capabilities, the volumes and the ClusterRole.

mod conf;
mod image;
mod pod;
mod probe;
mod role;
mod situation;

pub use probe::probes_ready;
pub use situation::{ImportedKeys, Situation};

use super::fix::TextFix;
use super::images::images;
use super::index::LayerId;
use super::layers::Layers;
use super::workload::containers;
use crate::catalog::Code;
use crate::finding::Located;
use crate::options::Options;

/// The codes of the engine's reminders that the document answers: it shows the object that they are about.
pub fn answered(layers: &Layers) -> Vec<Code> {
    let mut codes = Vec::new();
    if layers.trees().any(|(_, tree, text)| tree.mappings(text).any(role::is_for_dns)) {
        codes.push(Code::EndpointslicesNeeded);
    }
    if probes_ready(layers) {
        codes.push(Code::ReadinessProbeMoves);
    }
    codes
}

pub struct Judgement {
    /// What is wrong, and has no fix.
    pub findings: Vec<Located<LayerId>>,
    /// The changes that the target needs outside the Corefile. They are only offered.
    pub fixes: Vec<TextFix>,
}

pub fn judge(layers: &Layers, situation: &Situation, options: &Options) -> Judgement {
    let (mut findings, mut config_maps) = (Vec::new(), None);
    for (layer, tree, text) in layers.trees() {
        for container in containers(tree, text) {
            let probes = probe::PROBES.iter().map(|probe| probe.unanswered(&container, situation));
            let pod = [
                pod::capability(&container, situation),
                pod::non_root(&container, situation),
                pod::unmounted(container.pod, situation),
            ];
            findings.extend(probes.chain(pod).flatten().map(|finding| Located { at: layer, finding }));
            // A template's tags may add mounts and items.
            if !tree.templated {
                let config_maps = config_maps.get_or_insert_with(|| conf::config_maps(layers));
                findings.extend(conf::unmounted(&container, config_maps).map(|finding| Located { at: layer, finding }));
            }
        }
    }
    let mut fixes = role::endpoint_slices(layers, situation);
    if let Some(from) = situation.from {
        let images = images(layers);
        let given = image::given(options, &images);
        for named in &images {
            let Some(release) = named.version().map(|version| version.release) else { continue };
            if release != situation.to {
                findings.extend(image::differs(named, release, from));
                fixes.push(image::update(named, given, release, situation.to));
            }
        }
    }
    Judgement { findings, fixes }
}
