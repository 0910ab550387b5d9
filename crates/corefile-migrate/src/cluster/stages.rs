//! The stages in which a runbook changes the file and the image.

use super::pasted::Pasted;
use super::situation::Situation;
use crate::verdict::Order;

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
        let output = situation.output();
        let rollout: &[(bool, bool, &str)] = match report.as_ref().and_then(|report| report.order) {
            Some(Order::AfterImage) => &[(false, true, output), (true, false, output)],
            Some(Order::WithImage) => &[(true, true, output)],
            _ => &[(true, false, output)],
        };
        for &(writes, moves, document) in rollout {
            let mut stage = Self { file: None, moves_image: new_image && moves, reason: None };
            if writes {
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
