//! The files of the work: which are opened beside the main one, and at which path each is read.

use corefile_migrate::{File, MAX_INPUT_BYTES, MissingImport, decode};
use corefile_syntax::glob::{self, Steps};

use crate::choices::renamed;
use crate::work::{FileIndex, Work};

/// A link or a draft has room for no more.
pub const MAX_FILES: usize = 500;

/// Files that the main one imports join it. Otherwise they take its place. Gives the paths of those that are not text.
pub(crate) fn open(
    work: &mut Work,
    given: Vec<(String, Vec<u8>)>,
    imports: &[MissingImport],
) -> Result<Vec<String>, String> {
    let (mut opened, mut skipped) = (Vec::new(), Vec::new());
    for (name, bytes) in given {
        let Ok((text, encoding)) = decode(bytes) else {
            skipped.push(name);
            continue;
        };
        let mut file = File::new(name, text);
        file.encoding = encoding;
        opened.push(file);
    }
    if opened.is_empty() {
        return Ok(skipped);
    }
    let is_imported = |file: &File| {
        !base_name(&file.name).starts_with("Corefile") && imports.iter().any(|it| may_answer(it, &file.name))
    };
    let is_wanted = |file: &File| is_taken(work, &file.name) || is_imported(file);
    if opened.iter().any(is_wanted) && opened.iter().all(|file| is_wanted(file) || !is_named_corefile(file)) {
        for file in opened {
            match work.files.iter().position(|known| known.name == file.name) {
                Some(index) => {
                    work.choices.retain(|choice| !choice.is_in(Some(&file.name)));
                    work.files[index] = file;
                }
                None if work.name.as_ref() == Some(&file.name) => set_main(work, file),
                None => work.files.push(file),
            }
        }
    } else {
        strip_shared_folder(&mut opened);
        let main = opened.remove(likeliest_main(&opened));
        work.files = opened;
        work.forget_document();
        set_main(work, main);
    }
    if work.files.len() > MAX_FILES || work.bytes() > MAX_INPUT_BYTES {
        return Err(format!("Nothing was opened: that is more than the limit of 10 MiB or {MAX_FILES} files."));
    }
    Ok(skipped)
}

fn set_main(work: &mut Work, file: File) {
    (work.name, work.text, work.encoding) = (Some(file.name), file.text.into(), file.encoding);
    work.choices.clear();
}

pub(crate) fn make_main(work: &mut Work, index: usize) {
    let mut old = File::new(work.name.clone().unwrap_or_else(|| unused_name(work, "Corefile")), &*work.text);
    old.encoding = work.encoding;
    let new = std::mem::replace(&mut work.files[index], old);
    set_main(work, new);
}

/// An empty file, at the path that an import is missing if there is one.
pub(crate) fn add(work: &mut Work, missing: Option<&MissingImport>) -> Result<(), String> {
    if work.files.len() >= MAX_FILES {
        return Err(format!("The page holds no more than {MAX_FILES} files."));
    }
    let path = missing
        .map_or("new.conf".into(), |import| path_for(import, &base_name(&import.pattern).replace('*', "new"), work));
    work.files.push(File::new(unused_name(work, &path), ""));
    Ok(())
}

pub(crate) fn rename(work: &mut Work, file: FileIndex, path: &str) -> Result<(), String> {
    let path = path.trim().replace('\\', "/");
    let old = file.map_or(work.name.as_deref(), |index| Some(&work.files[index].name)).unwrap_or_default().to_owned();
    if path != old && is_taken(work, &path) {
        return Err(format!("Another file has the path `{path}`."));
    }
    let Some(index) = file else {
        work.name = Some(path).filter(|path| !path.is_empty());
        return Ok(());
    };
    if base_name(&path).is_empty() {
        return Err("A file needs a name, such as `conf.d/corp.conf`.".into());
    }
    for choice in &mut work.choices {
        choice.id = renamed(&choice.id, &old, &path).unwrap_or_else(|| choice.id.clone());
    }
    work.files[index].name = path;
    Ok(())
}

/// Gives files that have only a name the path that a missing import looks for. Returns whether any moved.
///
/// A file that an import finds where it lies stays there, and a plain import picks before a glob.
pub(crate) fn place(files: &mut [File], imports: &[MissingImport], missing: &[MissingImport], work: &Work) -> bool {
    let mut has_moved = false;
    for file in files.iter_mut().filter(|file| !file.name.contains('/')) {
        let fits = |import: &&MissingImport| may_answer(import, &file.name);
        let is_found = imports
            .iter()
            .filter(fits)
            .any(|import| !missing.contains(import) && path_for(import, &file.name, work) == file.name);
        let is_free = |import: &&MissingImport| !is_taken(work, &path_for(import, &file.name, work));
        let best =
            imports.iter().filter(fits).filter(is_free).min_by_key(|import| base_name(&import.pattern) != file.name);
        if let Some(import) = best.filter(|_| !is_found) {
            (file.name, has_moved) = (path_for(import, &file.name, work), true);
        }
    }
    has_moved
}

/// Where `import` looks for a file of this name.
fn path_for(import: &MissingImport, name: &str, work: &Work) -> String {
    let importer = import.file.as_deref().or(work.name.as_deref()).filter(|_| !import.pattern.starts_with('/'));
    [folder(importer.unwrap_or_default()), folder(import.pattern.trim_start_matches("./")), name].concat()
}

fn may_answer(import: &MissingImport, path: &str) -> bool {
    glob::matches(base_name(&import.pattern), base_name(path), &Steps::default()).unwrap_or(false)
}

/// By its name, then by whether it imports others, then by how near the top it lies.
fn likeliest_main(files: &[File]) -> usize {
    let unlikeliness = |file: &File| {
        let is_manifest = [".yaml", ".yml", ".json"].iter().any(|end| file.name.ends_with(end));
        (
            !is_named_corefile(file),
            !file.text.contains("import "),
            !is_manifest,
            file.name.len() - base_name(&file.name).len(),
        )
    };
    (0..files.len()).min_by_key(|&index| unlikeliness(&files[index])).unwrap_or(0)
}

/// The paths then start inside the folder that was dropped, where a patch is applied.
fn strip_shared_folder(files: &mut [File]) {
    let Some((top, _)) = files[0].name.split_once('/') else { return };
    let top = [top, "/"].concat();
    if files.iter().all(|file| file.name.starts_with(&top)) {
        files.iter_mut().for_each(|file| file.name = file.name[top.len()..].into());
    }
}

fn is_named_corefile(file: &File) -> bool {
    base_name(&file.name).to_ascii_lowercase().contains("corefile")
}

fn is_taken(work: &Work, path: &str) -> bool {
    work.name.as_deref() == Some(path) || work.files.iter().any(|file| file.name == path)
}

fn unused_name(work: &Work, wanted: &str) -> String {
    let mut path = wanted.to_owned();
    while is_taken(work, &path) {
        path.insert_str(folder(wanted).len(), "other-");
    }
    path
}

/// With its last slash.
fn folder(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
