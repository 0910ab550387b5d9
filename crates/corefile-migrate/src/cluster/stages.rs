//! The stages in which a runbook changes the file and the image.

use super::pasted::Pasted;
use super::situation::Situation;
use crate::report::StageChange;

pub struct Stage<'a> {
    /// The file that it writes, if any.
    pub file: Option<StageFile<'a>>,
    pub moves_image: bool,
    /// Why it writes that file, where its place among the stages does not tell.
    pub reason: Option<&'static str>,
}

pub struct StageFile<'a> {
    pub document: &'a str,
    pub objects: Pasted,
}

impl<'a> Stage<'a> {
    /// Those of the migration, less what no step changes, such as an imported file.
    pub fn all(situation: &'a Situation) -> Vec<Self> {
        let Situation { before, from, to, running, target, report, .. } = situation;
        let new_image = from != to || (running.is_some() && target.is_some() && running != target);
        let mut stages: Vec<Self> = Vec::new();
        let rollout = report.iter().flat_map(|report| &report.rollout);
        let mut rollout: Vec<_> = rollout.map(|stage| (stage.change, &*stage.output)).collect();
        if rollout.is_empty() {
            rollout.push((StageChange::Corefile, situation.output()));
        }
        for (change, document) in rollout {
            let mut stage =
                Self { file: None, moves_image: new_image && change != StageChange::Corefile, reason: None };
            if change != StageChange::Image {
                let file = StageFile::new(document);
                stage.file = Some(file).filter(|file| !file.objects.has_files_of(objects_after(&stages, before)));
            }
            if stage.file.is_some() || stage.moves_image {
                stages.push(stage);
            }
        }
        if new_image && !stages.iter().any(|stage| stage.moves_image) {
            stages.push(Self { file: None, moves_image: true, reason: None });
        }
        stages
    }
}

impl<'a> StageFile<'a> {
    pub fn new(document: &'a str) -> Self {
        Self { document, objects: Pasted::read(document) }
    }
}

/// As these stages leave them.
pub fn objects_after<'s>(stages: &'s [Stage], before: &'s Pasted) -> &'s Pasted {
    stages.iter().rev().find_map(|stage| stage.file.as_ref()).map_or(before, |file| &file.objects)
}
