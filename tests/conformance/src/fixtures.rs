//! What a case finds around it: the files under `fixtures/`, and a few environment variables.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use corefile_migrate::{File, Options};

use crate::paths;

/// For cases that use `{$NAME}`.
pub const VARIABLES: [(&str, &str); 5] =
    [("ZONE", "example.net"), ("PORT", "1054"), ("UPSTREAM", "127.0.0.1:5300"), ("TTL", "30"), ("PLUGIN", "whoami")];

/// Each fixture, by its path under `fixtures/`.
pub static FILES: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = vec![("city.mmdb".into(), empty_city_database())];
    read(&paths::path("fixtures"), Path::new(""), &mut files).expect("the fixtures are readable");
    files.sort();
    files
});

/// `options`, with the files that `corefile` may import.
pub fn with_imports(corefile: &str, mut options: Options) -> Options {
    let imports = FILES.iter().filter(|(path, _)| path.starts_with("imports") && corefile.contains("imports/"));
    options.files.extend(imports.map(|(path, text)| File::new(path.to_string_lossy(), String::from_utf8_lossy(text))));
    options.exact_paths = true;
    options
}

/// `text` as CoreDNS will see it, with the variables replaced. Those that are not set are empty.
pub fn expand(text: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in [("{%", "%}"), ("{$", "}")] {
        while let Some((before, (name, after))) =
            text.split_once(open).and_then(|(before, rest)| Some((before, rest.split_once(close)?)))
        {
            let value = VARIABLES.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value);
            text = format!("{before}{value}{after}");
        }
    }
    text
}

fn read(folder: &Path, prefix: &Path, files: &mut Vec<(PathBuf, Vec<u8>)>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = prefix.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            read(&entry.path(), &name, files)?;
        } else {
            files.push((name, fs::read(entry.path())?));
        }
    }
    Ok(())
}

/// A MaxMind database for `geoip`: one node that leads nowhere, no data, and the metadata.
fn empty_city_database() -> Vec<u8> {
    let text = |value: &str| [&[0x40 | value.len() as u8], value.as_bytes()].concat();
    let number = |value: u8| vec![0xA1, value];
    let metadata = [
        ("binary_format_major_version", number(2)),
        ("database_type", text("GeoLite2-City")),
        ("ip_version", number(4)),
        ("node_count", number(1)),
        ("record_size", number(24)),
    ];
    let mut bytes =
        [&[0, 0, 1, 0, 0, 1][..], &[0; 16], b"\xAB\xCD\xEFMaxMind.com", &[0xE0 | metadata.len() as u8]].concat();
    bytes.extend(metadata.into_iter().flat_map(|(key, value)| [text(key), value].concat()));
    bytes
}
