//! The comparison with a checkout of CoreDNS, on made-up checkouts.

use std::fs;

use corefile_conformance::checkout::unmet;

fn compare(version: &str, plugins: &[&str], notes: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let plugins: String = plugins.iter().map(|plugin| format!("\t\"{plugin}\",\n")).collect();
    let mut files = vec![
        ("coremain/version.go".to_owned(), format!("CoreVersion = \"{version}\"")),
        ("core/dnsserver/zdirectives.go".to_owned(), plugins),
    ];
    files.extend(notes.iter().map(|&(release, text)| (format!("notes/coredns-{release}.md"), text.to_owned())));
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    unmet(folder.path()).unwrap()
}

#[test]
fn what_the_catalog_knows_is_not_listed() {
    let notes = [("1.12.0", "* a plugin (/pull/6882)"), ("1.7.1", "* too old (#1)"), ("009", "* older still (#2)")];
    assert_eq!(compare("1.14.3", &["cache", "acl", "forward"], &notes), [""; 0]);
}

#[test]
fn a_new_release_plugin_order_and_entry_are_listed() {
    let notes = [("1.12.0", "* known (/pull/6882)\n* not known (#9998)"), ("1.99.0", "* new (/pull/9999)")];
    assert_eq!(
        compare("1.99.0", &["forward", "novel", "cache"], &notes),
        [
            "release 1.99.0",
            "plugin novel",
            "order: forward before cache",
            "notes of 1.12.0: entry 9998",
            "notes of 1.99.0: entry 9999"
        ]
    );
}

#[test]
fn the_order_is_that_of_the_checkouts_own_release() {
    assert_eq!(compare("1.14.2", &["cache", "acl"], &[("009", "")]), ["order: cache before acl"]);
}
