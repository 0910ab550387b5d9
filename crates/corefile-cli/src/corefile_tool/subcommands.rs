//! What each subcommand prints.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use corefile_migrate::cluster::kubeadm_library::Library;
use corefile_migrate::markup::printable;
use corefile_migrate::{Options, Release, Report, Severity, Verdict};

use crate::args::{self, Call};
use crate::input::Input;
use crate::notices;

const LIBRARY: Library = Library::COREFILE_TOOL;

type Answer = Result<Vec<u8>, String>;

pub fn answer(subcommand: &str, call: &Call) -> Answer {
    let (doing, answer) = match subcommand {
        "migrate" => ("migration", migrate(call, Direction::Up)),
        "downgrade" => ("migration", migrate(call, Direction::Down)),
        "deprecated" => ("listing deprecated plugins", deprecated(call)),
        "unsupported" => ("listing deprecated plugins", unsupported(call)),
        "default" => {
            let is_default = read(call).map(|input| LIBRARY.is_default(&input.text));
            ("checking if the Corefile is the default", is_default.map(|is_default| format!("{is_default}\n").into()))
        }
        "released" => {
            let validity = if LIBRARY.is_released(call.flag("dockerImageSHA")) { "valid" } else { "invalid" };
            return Ok(format!("The docker image SHA is {validity}\n").into());
        }
        "validversions" => {
            let versions: Vec<&str> = LIBRARY.versions().iter().map(Release::version).collect();
            return Ok(format!("The following are valid CoreDNS versions:\n{}\n", versions.join(", ")).into());
        }
        _ => return completion(call),
    };
    answer.map_err(|cause| format!("error while {doing}: {cause} \n"))
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Down,
}

fn migrate(call: &Call, direction: Direction) -> Answer {
    let input = read(call)?;
    let mut options = options(call, &input);
    options.deprecations = call.deprecations && direction == Direction::Up;
    let report = if call.flag("from") == call.flag("to") {
        // The Go tool echoes the file whatever the version is. On a known one, it must at least start.
        Release::named(call.flag("to")).map(|_| corefile_migrate::check(&input.text, &options))
    } else {
        range(call, direction)?;
        Some(corefile_migrate::migrate(&input.text, &options))
    };
    let report = report.transpose().map_err(|error| error.to_string())?;
    if let Some(report) = report.as_ref().filter(|report| report.verdict == Verdict::Fails) {
        return Err(refusal(report));
    }
    let output = report.and_then(|report| report.output).unwrap_or(input.text) + "\n";
    Ok(input.encoding.encode(&output).into())
}

fn deprecated(call: &Call) -> Answer {
    let input = read(call)?;
    if call.flag("from") == call.flag("to") {
        return Ok(Vec::new());
    }
    let from = range(call, Direction::Up)?;
    let report = corefile_migrate::migrate(&input.text, &options(call, &input)).map_err(|error| error.to_string())?;
    Ok(each_once(notices::of(&report.findings, from)))
}

fn unsupported(call: &Call) -> Answer {
    let input = read(call)?;
    let notices = LIBRARY.unsupported(call.flag("from"), call.flag("to"), &input.text);
    Ok(each_once(notices.map_err(|error| error.to_string())?.map(|notice| notice.to_string())))
}

fn completion(call: &Call) -> Answer {
    let shell = call.words.first().and_then(|shell| shell.parse::<clap_complete::Shell>().ok());
    let mut script = Vec::new();
    let shell = shell.ok_or("completion needs a shell: bash, zsh, fish or powershell")?;
    clap_complete::generate(shell, &mut args::command(), "corefile-tool", &mut script);
    Ok(script)
}

fn read(call: &Call) -> Result<Input, String> {
    let path = call.flag("corefile");
    match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(format!("stat {path}: no such file or directory")),
        Ok(metadata) if metadata.is_dir() => Err(format!("read {path}: is a directory")),
        // Joined, so that `-` names a file.
        _ => Input::read(&Path::new(".").join(path)).map_err(|why| format!("read {path}: {why}")),
    }
}

fn options(call: &Call, input: &Input) -> Options {
    let mut options = Options::new(call.flag("from"), call.flag("to"));
    (options.defaults, options.encoding) = (Some(true), input.encoding);
    options
}

/// Checks that both versions are spelt exactly and lie in this direction, and returns the source.
fn range(call: &Call, direction: Direction) -> Result<Release, String> {
    let (from, to) = (call.flag("from"), call.flag("to"));
    let source = Release::named(from).ok_or(format!("start version '{from}' not supported"))?;
    match (Release::named(to), direction) {
        (Some(target), Direction::Up) if target > source => Ok(source),
        (Some(target), Direction::Down) if target < source => Ok(source),
        (_, Direction::Up) => Err(format!("cannot migrate up to '{to}' from '{from}'")),
        (_, Direction::Down) => Err(format!("cannot migrate down to '{to}' from '{from}'")),
    }
}

fn refusal(report: &Report) -> String {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let causes: Vec<_> = errors.map(|error| format!("line {}: {}", error.line, printable(&error.message))).collect();
    format!("the Corefile would not start on {}: {}", report.to, causes.join(" "))
}

fn each_once(notices: impl Iterator<Item = String>) -> Vec<u8> {
    let mut seen = HashSet::new();
    notices.filter(|notice| seen.insert(notice.clone())).map(|notice| notice + "\n").collect::<String>().into()
}
