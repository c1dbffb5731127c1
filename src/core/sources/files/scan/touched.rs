//! Follows touched paths on the disk: where they really are, and which folders lie on their way.

use std::collections::HashMap;
use std::io;

use super::Base;
use crate::core::locations::Locations;
use crate::core::paths::{self, ancestors};
use crate::core::sources::files::fs::{FileSystem, Kind};

/// What is at one path.
enum Lookup {
    Absent,
    /// It cannot be looked up, so it may be anything.
    Unknown,
    Present {
        kind: Kind,
        target: Option<String>,
    },
}

/// A folder on the way to a touched path, or what may be one.
pub struct TouchedFolder {
    /// As it was first spelled.
    pub path: String,
    pub real: String,
}

pub struct Locator<'a> {
    fs: &'a dyn FileSystem,
    base: &'a Base,
    /// Both by [`paths::key`].
    lookups: HashMap<String, Lookup>,
    pub folders: HashMap<String, TouchedFolder>,
    pub locations: Locations,
    /// The touched paths that have no link on their way.
    pub direct_touches: Vec<String>,
}

impl<'a> Locator<'a> {
    pub fn new(fs: &'a dyn FileSystem, base: &'a Base, locations: Locations) -> Self {
        Self { fs, base, lookups: HashMap::new(), folders: HashMap::new(), locations, direct_touches: Vec::new() }
    }

    pub fn add_touch(&mut self, path: &str) {
        let Some(real) = self.walk(path) else { return };
        let key = paths::key(path);
        if paths::key(&real) == key {
            self.locations.real.remove(&*key);
            self.direct_touches.push(real);
        } else {
            self.walk(&real);
            self.locations.real.insert(key.into(), real);
        }
    }

    /// A word of the user's is a touch only if it is a file of a project.
    pub fn add_word(&mut self, path: &str) {
        let is_in_project = self.base.workplaces.root_of(&self.base.project.respell(path)).is_some();
        if is_in_project && self.fs.is_kind(path, Kind::File) {
            self.locations.files.insert(paths::key(path).into());
            self.add_touch(path);
        }
    }

    /// Notes the folders down to `path`, which need not exist. Returns its real location, if that can be told.
    pub fn walk(&mut self, path: &str) -> Option<String> {
        if self.base.is_other_machine(path) {
            return None;
        }
        let project = &self.base.project;
        let steps: Vec<_> = ancestors(path).take_while(|step| !paths::contains(step, &project.root)).collect();
        let mut is_known = true;
        // The last link on the way, with its target.
        let mut link = ("", String::new());
        let real =
            |path: &str, (link, target): &(&str, String)| project.respell(&format!("{target}{}", &path[link.len()..]));
        for step in steps.into_iter().rev() {
            let key = paths::key(step);
            let found =
                self.lookups.entry(key.to_string()).or_insert_with(|| look(self.fs, step).unwrap_or(Lookup::Unknown));
            if let Lookup::Present { target: Some(target), .. } = found {
                link = (step, target.clone());
            }
            match found {
                Lookup::Unknown => is_known = false,
                Lookup::Present { kind: Kind::Directory, .. } => {}
                _ => break,
            }
            self.folders
                .entry(key.into())
                .or_insert_with(|| TouchedFolder { path: step.into(), real: real(step, &link) });
        }
        is_known.then(|| real(path, &link))
    }
}

fn look(fs: &dyn FileSystem, path: &str) -> io::Result<Lookup> {
    let Some(stat) = fs.stat(path)? else { return Ok(Lookup::Absent) };
    Ok(Lookup::Present { kind: stat.kind, target: stat.is_link.then(|| fs.real_path(path)).transpose()? })
}
