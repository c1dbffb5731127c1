//! The settings file on disk: noticing a change, reading it, and replacing it in one step under a lock.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use tempfile::NamedTempFile;

use crate::core::note::Note;

pub const MAX_BYTES: u64 = 16 << 20;

/// The coarsest clock that a file system keeps. Two edits closer than this can leave the same time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A save holds the lock for milliseconds.
const LOCK_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    Missing,
    Present { modified: SystemTime, size: u64 },
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(metadata) => Some(Self::Present { modified: metadata.modified().ok()?, size: metadata.len() }),
            Err(error) => (error.kind() == ErrorKind::NotFound).then_some(Self::Missing),
        }
    }

    /// Whether any later edit is sure to give another stamp.
    fn is_settled(&self) -> bool {
        !matches!(self, Self::Present { modified, .. } if modified.elapsed().is_ok_and(|age| age < CLOCK_TICK))
    }
}

/// One reading of the file. A missing file reads as an empty one.
pub struct Snapshot {
    /// `None` if the file has to be read again to know whether it changed.
    pub stamp: Option<Stamp>,
    pub revision: String,
    pub bytes: Result<Vec<u8>, Note>,
}

impl Snapshot {
    /// The revision also covers `row`, since a draft that began from another row would store that row's values.
    pub fn take(path: &Path, row: &str) -> Self {
        let stamp = Stamp::of(path).filter(Stamp::is_settled);
        let bytes = read(path);
        let mut hasher = DefaultHasher::new();
        (row, bytes.as_ref().map_err(|reason| &reason.en)).hash(&mut hasher);
        Self { stamp: stamp.filter(|_| bytes.is_ok()), revision: format!("{:016x}", hasher.finish()), bytes }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Note> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 > MAX_BYTES => Err(too_large()),
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(note!("It cannot be read: {error}.", "无法读取：{error}。"))
        }
        _ => Ok(bytes),
    }
}

pub fn too_large() -> Note {
    note!("The settings are over the limit of {} MiB.", "设置超过了 {} MiB 的上限。", MAX_BYTES >> 20)
}

/// Keeps other processes from saving until the returned file is dropped. The system frees it if this one dies.
pub fn lock(path: &Path) -> Result<File, Note> {
    let open = || {
        fs::create_dir_all(folder_of(path))?;
        File::options().create(true).write(true).truncate(false).open(path.with_extension("lock"))
    };
    let file = open().map_err(|error| unwritable(path, &error))?;
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(unwritable(path, &error)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::WouldBlock) => {
                return Err(note!(
                    "Another dsh is saving the settings. Try again.",
                    "另一个 dsh 正在保存设置，请重试。"
                ));
            }
        }
    }
}

/// Replaces the file's content in one step. A link stays a link, and the file keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Note> {
    let write = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut draft = NamedTempFile::new_in(folder_of(&target))?;
        draft.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&target) {
            // A rename asks only the folder's permission.
            if old.permissions().readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            // File systems without permissions refuse this, and there it does not matter.
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| unwritable(path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn unwritable(path: &Path, error: &io::Error) -> Note {
    note!("{} cannot be written: {error}.", "无法写入 {}：{error}。", path.display())
}
