//! The disk of the machine that the host runs on.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};

use super::{Entry, FileSystem, Kind, Stat};
use crate::core::{disk, paths};

pub struct Local;

impl FileSystem for Local {
    fn stat(&self, path: &str) -> io::Result<Option<Stat>> {
        let Some(entry) = present(fs::symlink_metadata(path))? else { return Ok(None) };
        let target = if entry.is_symlink() { present(fs::metadata(path))? } else { Some(entry.clone()) };
        Ok(target.map(|target| describe(&entry, &target)))
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(paths::resolve("/", &dunce::canonicalize(path)?.to_string_lossy(), "/"))
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        fs::read_dir(path)?.take(limit).map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn entries(&self, path: &str, limit: usize) -> io::Result<Vec<Entry>> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry { name: entry.file_name().to_string_lossy().into_owned(), is_folder: entry.file_type()?.is_dir() })
        };
        fs::read_dir(path)?.take(limit).map(describe).collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(8192);
        File::open(path)?.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn has_no_links(&self, path: &str, limit: usize) -> bool {
        let Ok(mut entries) = fs::read_dir(path) else { return false };
        let kind_of = |entry: io::Result<fs::DirEntry>| entry?.file_type();
        let has_none = entries.by_ref().take(limit).map(kind_of).all(|kind| kind.is_ok_and(|kind| !kind.is_symlink()));
        has_none && entries.next().is_none()
    }

    fn env(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

fn present(result: io::Result<Metadata>) -> io::Result<Option<Metadata>> {
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput) => Ok(None),
        other => other.map(Some),
    }
}

fn describe(entry: &Metadata, target: &Metadata) -> Stat {
    let kind = match target.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_dir() => Kind::Directory,
        _ => Kind::Other,
    };
    let owners = owner(entry).zip(owner(target)).map(Into::into);
    Stat { kind, is_link: entry.is_symlink(), size: target.len(), version: disk::version(target), owners }
}

#[cfg(unix)]
fn owner(metadata: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::uid(metadata))
}

#[cfg(not(unix))]
fn owner(_: &Metadata) -> Option<u32> {
    None
}
