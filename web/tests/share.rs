//! The share-link format.

use base64::Engine;
use corefile_migrate::File;
use corefile_web::share::{LinkError, decode, encode};
use corefile_web::work::{Choice, Work};

fn link_to(record: &[u8]) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(record, 1);
    format!("v=1&data={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed))
}

/// This link has been handed out, and must open for good. Never regenerate it.
#[test]
fn the_stored_link_opens() {
    let expected = Work {
        text: ".:53 {\r\n    proxy . 192.0.2.1 # büro 🏢\r\n    import extra\r\n}\r\n".into(),
        files: vec![File::new("extra", "errors\n")],
        from: "registry.example.com/dns/coredns:1.2.6".into(),
        to: "1.11.3".into(),
        deprecations: true,
        defaults: Some(false),
        ..Work::default()
    };
    assert_eq!(decode(include_str!("stored-link.txt").trim()), Ok(expected));
}

#[test]
fn every_field_comes_back_and_only_releases_are_readable() {
    let work = Work {
        text: "\u{feff}text 3\nabc\n".into(),
        name: Some("Corefile.prod".into()),
        files: vec![File::new("a b", ""), File::new("c", "d\n")],
        from: "corp.example/coredns:v1.8.4".into(),
        to: "not a version&data=".into(),
        defaults: Some(true),
        choices: vec![Choice::new("one:1:1", true), Choice::new("two:2:2", false)],
        image: "corp.example/coredns:v1.8.4".into(),
        platform: "eks".into(),
        from_kubernetes: "1.29".into(),
        to_kubernetes: "1.30".into(),
        ..Work::default()
    };
    let link = encode(&work);
    assert!(link.starts_with("v=1&from=1.8.4&data="), "{link}");
    assert_eq!(decode(&format!("#{link}")), Ok(work));
}

#[test]
fn a_link_cut_anywhere_is_refused() {
    let link = include_str!("stored-link.txt").trim();
    for end in 0..link.len() {
        assert_eq!(decode(&link[..end]), Err(LinkError::Damaged), "{end}");
    }
}

#[test]
fn faulty_links_say_what_is_wrong() {
    let cases = [
        ("v=2&data=anything".into(), LinkError::Newer),
        (link_to(b"text 9\nshort\n"), LinkError::Damaged),
        (link_to("text 1\né\n".as_bytes()), LinkError::Damaged),
        (link_to(b"text 1\n\xff\n"), LinkError::Damaged),
        (link_to(b"file-text 1\na\n"), LinkError::Damaged),
        (link_to(&vec![b'a'; 12 << 20]), LinkError::TooLarge),
        (link_to(&b"skip 1\na\n".repeat(2001)), LinkError::TooLarge),
    ];
    for (link, error) in cases {
        assert_eq!(decode(&link), Err(error));
    }
}
