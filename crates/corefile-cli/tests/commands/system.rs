//! What `corefile` does with the file system and with pipes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;

use crate::support::{COREFILE, command, put, run};
use tempfile::{TempDir, tempdir};

const OLD: &str = ".:53 {\n    proxy . 192.0.2.1\n}\n";
const NEW: &str = ".:53 {\n    forward . 192.0.2.1\n}\n";
const MIGRATE: [&str; 5] = ["migrate", "--from", "1.3.1", "--to", "1.11.3"];
const NOBODY: u32 = 65534;

fn folder_with(bytes: impl AsRef<[u8]>) -> TempDir {
    let folder = tempdir().unwrap();
    put(folder.path(), "Corefile", bytes);
    folder
}

fn write(folder: &Path, name: &str) -> i32 {
    run(command(COREFILE, folder).args(MIGRATE).args(["--write", name])).status
}

fn assert_holds_only(folder: &Path, text: &str) {
    assert_eq!(fs::read_to_string(folder.join("Corefile")).unwrap(), text);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "a temporary file was left");
}

#[test]
fn write_follows_a_symlink_keeps_the_mode_and_replaces_in_one_step() {
    let (real, links) = (folder_with(OLD), tempdir().unwrap());
    let (file, link) = (real.path().join("Corefile"), links.path().join("link"));
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let opened_before = fs::File::open(&file).unwrap();

    assert_eq!(write(links.path(), "link"), 0);
    assert!(link.is_symlink());
    assert_holds_only(real.path(), NEW);
    assert_eq!(file.metadata().unwrap().mode() & 0o7777, 0o640);
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), OLD);
}

#[test]
fn write_leaves_a_file_that_needs_no_change_untouched() {
    let folder = folder_with(NEW);
    let inode = || folder.path().join("Corefile").metadata().unwrap().ino();
    let before = inode();
    assert_eq!(write(folder.path(), "Corefile"), 0);
    assert_eq!(inode(), before);
}

#[test]
fn write_repairs_a_corefile_whose_only_fault_is_utf16() {
    let utf16: Vec<u8> = format!("\u{feff}{NEW}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(utf16);
    assert_eq!(write(folder.path(), "Corefile"), 0);
    assert_holds_only(folder.path(), NEW);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_file_whole() {
    let text = OLD.to_owned() + &"# padding\n".repeat(1000);
    let folder = folder_with(&text);
    // A limit on the size of files cuts a write short as a full disk does, and needs no privileges.
    let limited = ["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$@""#, "sh", COREFILE];
    let ran = run(command("sh", folder.path()).args(limited).args(MIGRATE).args(["--write", "Corefile"]));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("Corefile was left as it is"), "{}", ran.stderr);
    assert_holds_only(folder.path(), &text);
}

#[test]
fn a_write_in_a_read_only_folder_leaves_the_file_whole() {
    let (folder, programs) = (folder_with(OLD), tempdir().unwrap());
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    // Root may write anywhere, so it runs the command as nobody, from a copy that nobody can reach.
    assert_eq!(run(command("cp", programs.path()).args([COREFILE, "corefile"])).status, 0);
    let program = programs.path().join("corefile");
    let mut command = command(program.to_str().unwrap(), folder.path());
    if folder.path().metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    for path in [programs.path(), &program, folder.path(), &folder.path().join("Corefile")] {
        set_mode(path, 0o555);
    }
    let ran = run(command.args(MIGRATE).args(["--write", "Corefile"]));
    set_mode(programs.path(), 0o700);
    set_mode(folder.path(), 0o700);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("Corefile was left as it is"), "{}", ran.stderr);
    assert_holds_only(folder.path(), OLD);
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_work() {
    let folder = folder_with(OLD);
    let status = |args: &[&str]| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = command(COREFILE, folder.path());
        command.args(args).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
    };
    assert_eq!(status(&["check", "--release", "1.11.3", "--format", "json", "Corefile"]), Some(1));
    assert_eq!(status(&["completions", "bash"]), Some(0));
    assert_eq!(status(&[&MIGRATE[..], &["Corefile"]].concat()), Some(0));
    assert_eq!(status(&[&MIGRATE[..], &["--write", "--format", "diff", "Corefile"]].concat()), Some(0));
    assert_holds_only(folder.path(), NEW);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let folder = folder_with(OLD);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ran = run(command(COREFILE, folder.path()).args(MIGRATE).arg("Corefile").stdout(full));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("cannot write the output"), "{}", ran.stderr);
}

#[test]
fn endless_input_is_refused_by_the_limit() {
    let ran = run(command(COREFILE, Path::new("/")).args(["check", "--release", "latest", "/dev/zero"]));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("10 MiB"), "{}", ran.stderr);
}

#[test]
fn a_huge_line_is_named_but_not_drawn() {
    let folder = folder_with(format!(".:53 {{\n    proxy . {}\n}}\n", "192.0.2.1 ".repeat(5000)));
    let ran = run(command(COREFILE, folder.path()).args(["check", "--release", "1.11.3", "Corefile"]));
    assert!(ran.stderr.contains("Corefile:2:5") && !ran.stderr.contains("192.0.2.1"), "{}", ran.stderr);
}

#[test]
fn a_file_that_changes_during_the_work_is_refused() {
    let folder = folder_with(OLD);
    put(folder.path(), "other", OLD);
    assert_eq!(run(command("mkfifo", folder.path()).arg("pipe")).status, 0);
    let mut migration = command(COREFILE, folder.path());
    migration.args(MIGRATE).args(["--write", "other", "Corefile", "pipe"]);
    let running = std::thread::spawn(move || run(&mut migration));
    // The pipe opens only once the command has read the files before it.
    let pipe = fs::File::options().write(true).open(folder.path().join("pipe")).unwrap();
    let added = OLD.to_owned() + "# added\n";
    put(folder.path(), "Corefile", &added);
    drop(pipe);

    let ran = running.join().unwrap();
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("Corefile changed after it was read"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(folder.path().join("Corefile")).unwrap(), added);
    assert_eq!(fs::read_to_string(folder.path().join("other")).unwrap(), OLD);
}

#[test]
fn a_failed_rename_undoes_those_before_it() {
    let folder = folder_with(OLD);
    let path = |name| folder.path().join(name);
    if path("").metadata().unwrap().uid() != 0 {
        return eprintln!("skipped: only root can set up a file that another user may not replace");
    }
    // In a sticky folder anyone may make a file, but only its owner may replace one.
    put(folder.path(), "sticky/other", OLD);
    assert_eq!(run(command("cp", folder.path()).args([COREFILE, "corefile"])).status, 0);
    for (name, mode) in
        [("", 0o777), ("sticky", 0o1777), ("corefile", 0o755), ("Corefile", 0o644), ("sticky/other", 0o644)]
    {
        fs::set_permissions(path(name), Permissions::from_mode(mode)).unwrap();
    }
    let mut command = command(path("corefile").to_str().unwrap(), folder.path());
    let ran = run(command.uid(NOBODY).gid(NOBODY).args(MIGRATE).args(["--write", "Corefile", "sticky/other"]));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("sticky/other was left as it is") && ran.stderr.contains("Nothing was written"));
    assert_eq!(path("Corefile").metadata().unwrap().uid(), NOBODY, "it was never replaced");
    assert_eq!(fs::read_to_string(path("Corefile")).unwrap(), OLD);
}

#[test]
fn a_killed_write_leaves_nothing_that_an_import_would_match() {
    let folder = folder_with("import conf.d/*\n");
    let text = OLD.to_owned() + &"# padding\n".repeat(1000);
    put(folder.path(), "conf.d/Corefile", &text);
    // A write past this limit kills the process.
    let limited = ["-c", r#"ulimit -c 0; ulimit -f 1; exec "$@""#, "sh", COREFILE];
    let ended =
        command("sh", folder.path()).args(limited).args(MIGRATE).args(["--write", "Corefile"]).output().unwrap();
    assert_eq!(ended.status.code(), None);
    assert_holds_only(&folder.path().join("conf.d"), &text);
}

#[test]
fn a_diff_applies_to_the_bytes_of_the_file() {
    let in_latin1 = |text: &str| [b"# B\xfcro\n", text.as_bytes()].concat();
    for (old, new) in [
        (in_latin1(OLD), in_latin1(NEW)),
        (OLD.replace('\n', "\r").into(), NEW.into()),
        (OLD.replace(" {", " { # a\rb").into(), NEW.replace(" {", " { # a\rb").into()),
        (OLD.replace('\n', "\r\n").into(), NEW.replace('\n', "\r\n").into()),
        (format!("\u{feff}{}", OLD.trim_end()).into(), format!("\u{feff}{}", NEW.trim_end()).into()),
    ] {
        let folder = folder_with(&old);
        let diff =
            command(COREFILE, folder.path()).args(MIGRATE).args(["--format", "diff", "Corefile"]).output().unwrap();
        put(folder.path(), "diff", diff.stdout);
        let patched = run(command("patch", folder.path()).args(["-p0", "-i", "diff"]));
        assert_eq!(fs::read(folder.path().join("Corefile")).unwrap(), new, "{}", patched.stdout);
    }
}

#[test]
fn a_diff_of_utf16_is_refused_with_the_cause() {
    let folder = folder_with(OLD.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let ran = run(command(COREFILE, folder.path()).args(MIGRATE).args(["--format", "diff", "Corefile"]));
    assert_eq!((ran.status, &*ran.stdout), (2, ""));
    assert!(ran.stderr.contains("UTF-16, which `patch` cannot change"), "{}", ran.stderr);
}

#[test]
fn the_docker_plan_writes_the_file_exactly() {
    let comment = " # \u{1b}[31m it's 100% \\n\t\u{85}7\n";
    let folder = folder_with(OLD.replacen('\n', comment, 1));
    let args = ["plan", "--platform", "docker", "--from", "1.3.1", "--to", "1.11.3", "Corefile"];
    let plan = run(command(COREFILE, folder.path()).args(args)).stdout;
    let write = plan.lines().find(|line| line.starts_with("printf")).unwrap();
    assert_eq!(run(command("sh", folder.path()).args(["-c", write])).status, 0);
    assert_holds_only(folder.path(), &NEW.replacen('\n', comment, 1));
}
