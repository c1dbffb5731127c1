//! A filesystem for tests, with links, owners and faults, that records what it is asked.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

use super::{FileSystem, Kind, Stat, fingerprint};
use crate::core::paths;

enum Node {
    File(Vec<u8>),
    Link(String),
    Fifo,
}

/// A folder exists while something is in it.
#[derive(Default)]
pub struct Memory {
    nodes: BTreeMap<String, Node>,
    pub owners: BTreeMap<String, u32>,
    /// Paths at and under which every question fails.
    pub denied: BTreeSet<String>,
    /// Such as `read /repo/AGENTS.md`.
    pub asked: RefCell<Vec<String>>,
}

impl Memory {
    pub fn write(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.nodes.insert(path.into(), Node::File(bytes.as_ref().into()));
    }

    pub fn link(&mut self, path: &str, target: &str) {
        self.nodes.insert(path.into(), Node::Link(target.into()));
    }

    pub fn fifo(&mut self, path: &str) {
        self.nodes.insert(path.into(), Node::Fifo);
    }

    /// A folder goes with all that is in it.
    pub fn remove(&mut self, path: &str) {
        self.nodes.retain(|known, _| !paths::contains(path, known));
    }

    /// Where a file that is saved at `path` ends up. Missing folders can be made, though not behind a link.
    pub fn place_to_save(&self, path: &str) -> Option<String> {
        let folder = match paths::parent(path)? {
            folder if self.stat(folder).ok()?.is_some() => self.follow(folder, 40).ok()?,
            missing => self.place_to_save(missing).filter(|place| !self.nodes.contains_key(place))?,
        };
        Some(paths::join(&folder, paths::name(path)))
    }

    fn open(&self, verb: &str, path: &str) -> io::Result<String> {
        self.asked.borrow_mut().push(format!("{verb} {path}"));
        if self.denied.iter().any(|denied| paths::contains(denied, path)) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.follow(path, 40)
    }

    fn follow(&self, path: &str, hops: u8) -> io::Result<String> {
        path.split('/').filter(|name| !name.is_empty()).try_fold("/".to_owned(), |folder, name| {
            let path = format!("{}/{name}", folder.trim_end_matches('/'));
            match self.nodes.get(&path) {
                Some(Node::Link(_)) if hops == 0 => Err(io::Error::other("too many levels of symbolic links")),
                Some(Node::Link(target)) => self.follow(&paths::resolve(&folder, target, "/"), hops - 1),
                _ => Ok(path),
            }
        })
    }

    /// A folder's name comes once for each file in it.
    fn names(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let inside = self.nodes.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix));
        inside.filter_map(|rest| rest.split('/').next())
    }
}

impl FileSystem for Memory {
    fn stat(&self, path: &str) -> io::Result<Option<Stat>> {
        let real = self.open("stat", path)?;
        let (kind, bytes) = match self.nodes.get(&real) {
            Some(Node::File(bytes)) => (Kind::File, &bytes[..]),
            Some(_) => (Kind::Other, &[][..]),
            None if self.names(&real).next().is_none() => return Ok(None),
            None => (Kind::Directory, &[][..]),
        };
        let owners = [path, &real].map(|path| self.owners.get(path).copied().unwrap_or(0));
        Ok(Some(Stat {
            kind,
            is_link: real != path,
            size: bytes.len() as u64,
            version: Some(fingerprint((&real, bytes))),
            owners: Some(owners),
        }))
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        self.open("realpath", path)
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        let names: BTreeSet<_> = self.names(&self.open("list", path)?).collect();
        Ok(names.into_iter().take(limit).map(String::from).collect())
    }

    fn has_no_links(&self, path: &str, limit: usize) -> bool {
        let Ok(folder) = self.open("links", path) else { return false };
        let names: BTreeSet<_> = self.names(&folder).collect();
        let is_link = |name: &&str| matches!(self.nodes.get(&paths::join(&folder, name)), Some(Node::Link(_)));
        (1..=limit).contains(&names.len()) && !names.iter().any(is_link)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.nodes.get(&self.open("read", path)?) {
            Some(Node::File(bytes)) if bytes.len() <= limit => Ok(bytes.clone()),
            Some(Node::File(_)) => Err(ErrorKind::FileTooLarge.into()),
            _ => panic!("reading {path} would block or fail"),
        }
    }
}
