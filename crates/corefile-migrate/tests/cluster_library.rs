//! The model of the Go library, against answers recorded from the library itself (cluster/library.jsonl).

use corefile_migrate::cluster::kubeadm_library::Library;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recorded {
    library: String,
    from: String,
    to: String,
    corefile: String,
    default: bool,
    /// Its notices, or its error. Null where it crashed.
    unsupported: Option<Vec<String>>,
}

#[test]
fn the_model_gives_the_recorded_answers() {
    for line in include_str!("cluster/library.jsonl").lines() {
        let case: Recorded = serde_json::from_str(line).unwrap();
        let library = Library::named(&case.library).unwrap();
        let unsupported = match library.unsupported(&case.from, &case.to, &case.corefile) {
            Ok(notices) => Some(notices.map(|notice| notice.to_string()).collect()),
            Err(error) => Some(vec![error.to_string()]).filter(|error| !error[0].contains("crashes")),
        };
        assert_eq!((library.is_default(&case.corefile), unsupported), (case.default, case.unsupported), "{line}");
    }
}

#[test]
fn it_knows_its_own_versions_and_digests() {
    let tool = Library::COREFILE_TOOL;
    assert_eq!(tool.versions().to_string(), "1.1.3 to 1.6.7, 1.6.9 to 1.8.0, 1.8.3 to 1.14.2");
    // For 1.14.2 it lists one architecture's manifest, and not the digest that a registry gives for the tag.
    assert!(tool.is_released("fd5079792b93909db3adefa91e41c3995455013394f0197c7346786ae19079fc"));
    assert!(!tool.is_released("e7e6440cfd1e919280958f5b5a6ab2b184d385bba774c12ad2a9e1e4183f90d9"));
    let of_1_14_6 = "900f9c109f7a33545d3c811516e8376df9019147b750f5ce3e254468769176ea";
    assert!(!tool.is_released(of_1_14_6) && Library::named("v1.0.34").unwrap().is_released(of_1_14_6));
}
