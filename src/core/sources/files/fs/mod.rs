//! The questions that discovery asks of a filesystem, and who can answer them.

mod local;
mod memory;
mod provider;
mod recording;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use serde::Deserialize;
use ts_rs::TS;

pub use local::Local;
pub use memory::Memory;
pub use provider::{Answer, FileQuestion, Provider};
pub use recording::{Recording, RecordingFs};

use crate::core::paths;

/// Paths are absolute, with forward slashes. Links are followed.
pub trait FileSystem {
    /// `None` means that nothing is there. An error means that we cannot tell.
    fn stat(&self, path: &str) -> io::Result<Option<Stat>>;

    fn real_path(&self, path: &str) -> io::Result<String>;

    /// The names in a folder, in any order. May stop after `limit` of them.
    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>>;

    /// Like [`Self::list`], and says which of the names are folders.
    fn entries(&self, path: &str, limit: usize) -> io::Result<Vec<Entry>> {
        let entry = |name: String| {
            let stat = self.stat(&paths::join(path, &name))?;
            Ok(Entry { is_folder: stat.is_some_and(|stat| stat.kind == Kind::Directory && !stat.is_link), name })
        };
        self.list(path, limit)?.into_iter().map(entry).collect()
    }

    /// Fails with [`io::ErrorKind::FileTooLarge`] rather than hold more than `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// Whether the folder has at most `limit` names, and no link among them. False also where we cannot tell.
    fn has_no_links(&self, _path: &str, _limit: usize) -> bool {
        false
    }

    /// An environment variable of the machine that has the files, where that can be known.
    fn env(&self, _name: &str) -> Option<String> {
        None
    }

    /// False also where we cannot tell.
    fn exists(&self, path: &str) -> bool {
        matches!(self.stat(path), Ok(Some(_)))
    }

    /// False also where we cannot tell.
    fn is_kind(&self, path: &str, kind: Kind) -> bool {
        matches!(self.stat(path), Ok(Some(stat)) if stat.kind == kind)
    }

    /// The real path, or else `path`. A folder that we may not look into still has its name.
    fn real_or_same(&self, path: &str) -> String {
        self.real_path(path).unwrap_or_else(|_| path.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "FolderEntry")]
pub struct Entry {
    pub name: String,
    /// A link to a folder is none, where the filesystem tells them apart.
    pub is_folder: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "FileKind")]
pub enum Kind {
    File,
    Directory,
    /// A FIFO, a device or a socket.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub kind: Kind,
    /// Its last name is a link. A filesystem may also say so of a path that has a link further up.
    pub is_link: bool,
    pub size: u64,
    /// Differs whenever the content does. `None` where that cannot be promised.
    pub version: Option<u64>,
    /// The users who own the entry and what it links to, where the filesystem has such owners.
    pub owners: Option<[u32; 2]>,
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
