//! Reads the command line as the Go tool does, with the same words for a wrong call.
//!
//! Clap holds the subcommands and flags, and writes the help and the completions. It does not parse: scripts depend
//! on cobra's rules and error messages.

use std::collections::BTreeMap;

use clap::{Arg, Command};

pub fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).required(true).help(help);
    let corefile = flag("corefile", "The path of the Corefile").value_hint(clap::ValueHint::FilePath);
    let range =
        [flag("from", "The release that runs it today"), flag("to", "The release to move to"), corefile.clone()];
    let deprecations = flag("deprecations", "Also rewrite what is deprecated but still works");
    let deprecations = deprecations.required(false).num_args(0..=1).value_name("true|false");
    let subcommands = [
        Command::new("migrate").about("Print the Corefile for a newer release").args(&range).arg(&deprecations),
        Command::new("downgrade").about("Print the Corefile for an older release").args(&range).arg(&deprecations),
        Command::new("deprecated").about("List what is deprecated, ignored, removed or a new default").args(&range),
        Command::new("unsupported").about("List what kubeadm's migration library does not know").args(&range),
        Command::new("default")
            .about("Say whether kubeadm's migration library takes the Corefile for a default")
            .args([corefile, flag("k8sversion", "Has no effect").required(false)]),
        Command::new("released")
            .about("Say whether kubeadm's migration library knows an image digest")
            .arg(flag("dockerImageSHA", "The digest, without `sha256:`")),
        Command::new("validversions").about("List the releases that kubeadm's migration library knows"),
        Command::new("completion")
            .about("Print a completion script")
            .arg(Arg::new("shell").help("bash, zsh, fish or powershell")),
    ];
    let mut command = Command::new("corefile-tool")
        .about("Stands in for the corefile-tool of coredns/corefile-migration. New scripts should use `corefile`.")
        .after_help(
            "Example:\n  corefile-tool migrate --from 1.6.2 --to 1.11.3 --corefile Corefile --deprecations true",
        )
        .subcommands(subcommands);
    command.build();
    command
}

/// The flags of one subcommand, and the words between them.
#[derive(Default)]
pub struct Call {
    flags: BTreeMap<String, String>,
    pub words: Vec<String>,
    pub deprecations: bool,
    pub help: bool,
}

impl Call {
    pub fn read(command: &Command, args: &[String]) -> Result<Self, String> {
        let mut call = Self::default();
        let mut args = args.iter().peekable();
        while let Some(arg) = args.next() {
            let (name, value) = arg.split_once('=').map_or((arg.as_str(), None), |(name, value)| (name, Some(value)));
            let is_known = |long| command.get_arguments().any(|flag| flag.get_long() == Some(long));
            match name.strip_prefix("--") {
                Some("") => call.words.extend(args.by_ref().cloned()),
                Some("help") => call.help = true,
                Some(long) if !is_known(long) => return Err(format!("unknown flag: {name}")),
                Some("deprecations") => {
                    let value = value.or_else(|| args.next_if(|next| boolean(next).is_ok()).map(String::as_str));
                    call.deprecations = value.map_or(Ok(true), boolean)?;
                }
                Some(long) => {
                    let value = value.or_else(|| args.next().map(String::as_str));
                    call.flags.insert(long.into(), value.ok_or(format!("flag needs an argument: {name}"))?.into());
                }
                None => match arg.strip_prefix('-').and_then(|letters| letters.chars().next()) {
                    Some('h') => call.help = true,
                    Some(letter) => return Err(format!("unknown shorthand flag: '{letter}' in {arg}")),
                    None => call.words.push(arg.clone()),
                },
            }
        }
        let required = command.get_arguments().filter(|flag| flag.is_required_set()).filter_map(Arg::get_long);
        let mut missing: Vec<&str> = required.filter(|long| !call.flags.contains_key(*long)).collect();
        missing.sort_unstable();
        if missing.is_empty() || call.help {
            return Ok(call);
        }
        Err(format!("required flag(s) \"{}\" not set", missing.join("\", \"")))
    }

    pub fn flag(&self, name: &str) -> &str {
        self.flags.get(name).map_or("", String::as_str)
    }
}

fn boolean(word: &str) -> Result<bool, String> {
    match word {
        "1" | "t" | "T" | "TRUE" | "true" | "True" => Ok(true),
        "0" | "f" | "F" | "FALSE" | "false" | "False" => Ok(false),
        _ => Err(format!(
            "invalid argument {word:?} for \"--deprecations\" flag: strconv.ParseBool: parsing {word:?}: invalid syntax"
        )),
    }
}
