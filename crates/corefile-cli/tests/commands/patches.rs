//! Whether `patch -p0` takes a diff, however its file was named.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::tempdir;

use crate::support::{COREFILE, Ran, command, put, run};

const OLD: &str = ".:53 {\n    proxy . 192.0.2.1\n}\n";
const NEW: &str = ".:53 {\n    forward . 192.0.2.1\n}\n";

fn diff(folder: &Path, name: impl AsRef<OsStr>) -> Ran {
    run(command(COREFILE, folder).args(["migrate", "--from", "1.3.1", "--to", "1.11.3", "--format", "diff"]).arg(name))
}

fn assert_applies(folder: &Path, name: &Path) {
    let ran = diff(folder, name);
    assert!(!ran.stderr.contains("will refuse"), "{}", ran.stderr);
    put(folder, "diff", &ran.stdout);
    let patched = run(command("patch", folder).args(["-p0", "--batch", "-i", "diff"]));
    assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), NEW, "{name:?}: {}{}", ran.stdout, patched.stdout);
}

#[test]
fn a_diff_applies_whatever_the_name_of_the_file() {
    let names: [&[u8]; 8] = [
        b"\"quoted",
        b"two words",
        b" padded ",
        b"tab\there",
        b"line\nend",
        b"back\\slash",
        b"B\xfcro",
        "Büro".as_bytes(),
    ];
    for name in names.map(|name| Path::new(OsStr::from_bytes(name))) {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), OLD).unwrap();
        assert_applies(folder.path(), name);
    }
}

#[test]
fn a_diff_applies_whatever_the_way_to_the_file() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    symlink("dns/Corefile", folder.join("link")).unwrap();
    symlink(folder.join("dns"), folder.join("linked")).unwrap();
    let relative = ["./dns/Corefile", "dns/../dns/Corefile", "link", "linked/Corefile"].map(Path::new);
    for name in relative.into_iter().chain([&*folder.join("dns/Corefile")]) {
        put(folder, "dns/Corefile", OLD);
        assert_applies(folder, name);
    }
}

#[test]
fn a_diff_of_a_file_outside_the_working_directory_comes_with_the_way_out() {
    let folder = tempdir().unwrap();
    put(folder.path(), "common", OLD);
    put(folder.path(), "site/Corefile", "import ../common\n");
    let ran = diff(&folder.path().join("site"), "Corefile");
    assert_eq!((ran.status, ran.stdout.lines().next()), (0, Some("--- ../common")));
    assert!(ran.stderr.contains("is outside the working directory. Use --write"), "{}", ran.stderr);
}
