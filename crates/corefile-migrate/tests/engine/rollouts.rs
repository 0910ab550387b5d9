//! After each stage of a rollout, the file starts on the image that then runs.

use std::collections::BTreeMap;

use corefile_migrate::{Options, Release, Report, StageChange, Verdict, check, migrate};
use fastrand::Rng;

use crate::generated::{corefile, options, seeds, stanzas};

#[test]
fn every_stage_starts_on_the_image_then_running() {
    let (stanzas, mut faults, mut shapes) = (stanzas(), Vec::new(), BTreeMap::<String, u64>::new());
    for seed in 0..seeds() * 4 {
        let rng = &mut Rng::with_seed(seed);
        let (input, mut options) = (corefile(rng, &stanzas), options(rng));
        // Most real files start on their source, and few shuffled ones do on a release drawn at random.
        let sources: Vec<Release> = check(&input, &options).unwrap().input_releases.starts.iter().collect();
        if let Some(source) = rng.choice(sources).filter(|_| rng.u8(..8) > 0) {
            options.from = Some(source.version().into());
        }
        let report = migrate(&input, &options).unwrap();
        if let Err(fault) = holds(&input, &options, &report) {
            faults.push(format!("seed {seed}, {:?} to {}: {fault}\n{input}", report.from, report.to));
        }
        let shape: Vec<_> = report.rollout.iter().map(|stage| format!("{:?}", stage.change)).collect();
        *shapes.entry(shape.join(" ")).or_default() += 1;
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} faults, the shortest:\n{}", faults.len(), faults[..faults.len().min(6)].join("\n"));
    for shape in ["Image", "Corefile Image", "Image Corefile", "Corefile Image Corefile", "Both"] {
        assert!(shapes.get(shape).is_some_and(|&count| count >= seeds() / 300), "too few of {shape}: {shapes:?}");
    }
}

fn holds(input: &str, options: &Options, report: &Report) -> Result<(), String> {
    if report.verdict == Verdict::Fails {
        return if report.rollout.is_empty() { Ok(()) } else { Err("a file that fails has a rollout".into()) };
    }
    let (mut running, mut file) = (report.from.unwrap(), input);
    for stage in &report.rollout {
        if stage.change != StageChange::Corefile {
            running = report.to;
        }
        if (stage.change == StageChange::Image) != (stage.output == file) && stage.change != StageChange::Both {
            return Err(format!("a stage says that it changes {:?}, and gives\n{}", stage.change, stage.output));
        }
        file = &stage.output;
        let verdict = check(file, &Options::on(running.version())).unwrap().verdict;
        // If the given file is not known to start on the source, the next one need not be either.
        let is_as_today = running != report.to && report.input_releases.verdict(running) != Verdict::Starts;
        if verdict > if is_as_today { Verdict::Unknown } else { report.verdict } {
            return Err(format!("after {:?} the verdict on {running} is {verdict:?}, for\n{file}", stage.change));
        }
        let mut skipping = options.clone();
        skipping.skip.clone_from(&stage.skip);
        if migrate(input, &skipping).unwrap().output.as_deref() != Some(file) {
            return Err(format!("skipping {:?} does not give\n{file}", stage.skip));
        }
    }
    if (running, Some(file)) != (report.to, report.output.as_deref()) {
        return Err("the last stage does not leave the output on the target".into());
    }
    Ok(())
}
