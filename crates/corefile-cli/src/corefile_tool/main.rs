//! `corefile-tool`: the command line, sentences and exit statuses of the Go tool, on this project's engine.

mod args;
#[path = "../input.rs"]
#[allow(dead_code, reason = "only `corefile` rewrites files")]
mod input;
mod notices;
#[path = "../output.rs"]
mod output;
mod subcommands;

use std::io::{self, Write};
use std::process::ExitCode;

use crate::args::Call;
use crate::output::Streams;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into()).collect();
    let mut streams = Streams::new();
    run(args, &mut streams).and_then(|status| streams.flush().map(|()| status)).unwrap_or_else(|error| {
        streams.last_words(&format!("Error: cannot write the output: {error}"));
        ExitCode::FAILURE
    })
}

fn run(mut args: Vec<String>, streams: &mut Streams) -> io::Result<ExitCode> {
    let mut root = args::command();
    let name = subcommand_at(&args).map(|index| args.remove(index));
    let name = match name.as_deref() {
        Some("help") => {
            let topic = std::mem::replace(&mut args, vec!["--help".into()]).into_iter().next();
            topic.filter(|topic| root.find_subcommand(topic).is_some())
        }
        _ => name,
    };
    let command = match &name {
        None => &mut root,
        Some(name) => match root.find_subcommand_mut(name) {
            Some(command) => command,
            None => {
                let message = format!("unknown command {name:?} for \"corefile-tool\"");
                return fail(&message, "Run 'corefile-tool --help' for usage.\n", streams);
            }
        },
    };
    let answer = Call::read(command, &args).and_then(|call| match name.is_none() || call.help {
        true => Ok(command.render_help().to_string().into()),
        false => subcommands::answer(command.get_name(), &call),
    });
    match answer {
        Ok(bytes) => streams.out.write_all(&bytes).map(|()| ExitCode::SUCCESS),
        Err(message) => fail(&message, &format!("{}\n", command.render_usage()), streams),
    }
}

/// The first word that is neither a flag nor a flag's value: cobra lets flags come before the subcommand.
fn subcommand_at(args: &[String]) -> Option<usize> {
    let takes_value = |arg: &str| arg.starts_with("--") && !arg.contains('=') && arg != "--help";
    (0..args.len()).find(|&index| !args[index].starts_with('-') && (index == 0 || !takes_value(&args[index - 1])))
}

/// The Go tool prints an error on both streams.
fn fail(message: &str, usage: &str, streams: &mut Streams) -> io::Result<ExitCode> {
    write!(streams.err, "Error: {message}\n{usage}")?;
    writeln!(streams.out, "{message}").map(|()| ExitCode::FAILURE)
}
