//! Decides which folders to look in, and looks. Only a call's sweep makes it walk a tree.

mod plain;
mod scope;
mod sweeps;
mod touched;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use self::plain::PlainFolders;
pub use self::scope::{Base, ScanScope};
use self::sweeps::Sweeper;
use self::touched::Locator;
use super::folder::Folder;
use super::found::{FoundFile, Layer};
use super::fs::{FileSystem, Recording, RecordingFs};
use super::git::Git;
use super::project::{Places, Project};
use super::reader::Reader;
use super::source::Sources;
use crate::core::calls::Sweep;
use crate::core::locations::Locations;
use crate::core::paths::{self, ancestors, name};

/// Sorts folders from broad to specific.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FolderKey {
    layer: Layer,
    depth: usize,
    key: String,
}

impl FolderKey {
    fn new(layer: Layer, path: &str) -> Self {
        Self { layer, depth: ancestors(path).count(), key: paths::key(path).into() }
    }
}

/// Only those with something to show.
type Folders = BTreeMap<FolderKey, Arc<Folder>>;

#[derive(Debug)]
pub struct Findings {
    pub(super) scope: Arc<ScanScope>,
    pub(super) base: Arc<Base>,
    pub(super) folders: Folders,
    pub(super) locations: Arc<Locations>,
    /// The folders with guidance that this scan's sweeps have reached. They count as touched from now on.
    pub(super) swept_folders: Vec<String>,
    plain_folders: Arc<PlainFolders>,
    sources: Arc<Sources>,
    /// What the base and the starting folders were found from.
    recording: Arc<Recording>,
    /// What the nested folders were found from: one for each scan that added some.
    nested_recordings: Vec<Arc<Recording>>,
}

/// A scan to run, on any thread and as often as its filesystem needs. It changes nothing.
pub struct Scan {
    pub(super) scope: Arc<ScanScope>,
    pub(super) earlier: Option<Arc<Findings>>,
    pub(super) touched: Vec<String>,
    /// Words of the user's, as the paths that they would be.
    pub(super) words: Vec<String>,
    /// The history's sweeps since `earlier`.
    pub(super) sweeps: Vec<Sweep>,
    /// After a restart, the ids of the files that the old sweeps may have brought.
    pub(super) sent_for_folders: Vec<String>,
    /// The paths whose branch a rule would ask for.
    pub(super) branch_paths: Vec<String>,
    /// Whether `touched` is every touch, and anything may have changed. Otherwise it is those since `earlier`.
    pub(super) is_full: bool,
    /// A tool has changed a file, and through a link that may be any file.
    pub(super) follows_change: bool,
}

impl Scan {
    /// A full scan for no conversation, as if tools had touched the paths `touched`.
    #[cfg(test)]
    pub(super) fn of_workspace(scope: ScanScope, touched: &[String]) -> Self {
        let Places { cwd, home, .. } = &scope.places;
        Self {
            touched: touched.iter().map(|path| paths::resolve(cwd, path, home)).collect(),
            scope: Arc::new(scope),
            earlier: None,
            words: Vec::new(),
            sweeps: Vec::new(),
            sent_for_folders: Vec::new(),
            branch_paths: Vec::new(),
            is_full: true,
            follows_change: false,
        }
    }

    /// The same scan, as if tools had also touched `folders`.
    pub fn including(mut self, folders: &[String]) -> Self {
        let Places { cwd, home, .. } = &self.scope.places;
        self.touched.extend(folders.iter().map(|folder| paths::resolve(cwd, folder, home)));
        self
    }

    pub fn run(&self, disk: &dyn FileSystem) -> Arc<Findings> {
        // The earlier findings are a cache in two parts: the base with the starting folders, and the nested folders.
        let earlier = self.earlier.as_deref();
        let is_current = |recording: &Arc<Recording>| recording.is_current(disk, |path| self.needs_check(path));
        let cached = earlier.filter(|earlier| earlier.scope.is_same(&self.scope) && is_current(&earlier.recording));
        let cached_nested = cached.filter(|cached| !self.is_full && cached.nested_recordings.iter().all(is_current));
        let mut folders = cached.map(|cached| cached.folders.clone()).unwrap_or_default();
        folders.retain(|key, _| key.layer != Layer::Nested || cached_nested.is_some());

        let fs = &RecordingFs::new(disk);
        let base = match cached {
            Some(cached) => cached.base.clone(),
            None => Arc::new(Base::find(fs, &self.scope, earlier.map(|earlier| &*earlier.base))),
        };
        let earlier_sources = earlier.map(|earlier| earlier.sources.clone()).unwrap_or_default();
        let mut reader = Reader::new(fs, &self.scope, &base, &earlier_sources);
        reader.usage = folders.values().fold(reader.usage, |usage, folder| usage.plus(folder.usage));
        let recording = match cached {
            Some(cached) => cached.recording.clone(),
            None => {
                self.collect(&mut reader, self.scope.starting_folders(&base, fs), &mut folders);
                fs.take()
            }
        };

        let mut locator = self.locate_touches(disk, &base, cached_nested.is_none());
        let mut swept_folders = self.expand_sweeps(disk, &base, &mut locator);
        let count_before = folders.len();
        self.collect(&mut reader, self.nested_folders(&base, &locator), &mut folders);
        swept_folders.retain(|folder| folders.contains_key(&FolderKey::new(Layer::Nested, folder)));
        let mut nested_recordings = cached_nested.map(|cached| cached.nested_recordings.clone()).unwrap_or_default();
        if folders.len() > count_before {
            nested_recordings.push(fs.take());
        }

        let known_plain = cached_nested.map(|cached| cached.plain_folders.clone()).unwrap_or_default();
        let plain_folders = known_plain.with_folders_of(&locator.direct_touches, disk);
        let mut locations = locator.locations;
        locations.projects = base.workplaces.roots().into_iter().skip(1).map(String::from).collect();
        let mut files = folders.values().flat_map(|folder| &folder.files);
        if self.scope.watches_branches || files.any(|file| file.item.filters.has_branches()) {
            locations.branches.extend(self.find_branches(disk, &base));
        }
        // Whoever holds the same `Arc` as before knows that nothing has changed.
        let same_locations = earlier.map(|earlier| earlier.locations.clone()).filter(|earlier| **earlier == locations);
        Arc::new(Findings {
            scope: self.scope.clone(),
            base: base.clone(),
            folders,
            locations: same_locations.unwrap_or_else(|| Arc::new(locations)),
            swept_folders,
            plain_folders,
            sources: with_sources(cached.map(|cached| cached.sources.clone()).unwrap_or_default(), reader.sources),
            recording,
            nested_recordings,
        })
    }

    /// Whether to ask again about `path`. While tools only read, that is done only near what they read, and for
    /// `AGENTS.md` and its like, which the host's own loader watches too.
    fn needs_check(&self, path: &str) -> bool {
        let Some(earlier) = self.earlier.as_ref().filter(|_| !self.is_full && !self.follows_change) else {
            return true;
        };
        let Places { cwd, dsh_home, agents_home, .. } = &self.scope.places;
        let is_near = |touched: &String| {
            !paths::contains(touched, cwd) && (paths::contains(touched, path) || paths::contains(path, touched))
        };
        earlier.base.names.is_candidate(name(path))
            || path == dsh_home
            || path == agents_home
            || self.touched.iter().any(is_near)
    }

    /// If the nested folders are `stale`, a scan that knows only the latest touches also revisits those.
    fn locate_touches<'a>(&self, fs: &'a dyn FileSystem, base: &'a Base, stale: bool) -> Locator<'a> {
        let known = self.earlier.as_ref().map(|earlier| Locations::clone(&earlier.locations));
        let mut locator = Locator::new(fs, base, known.unwrap_or_default());
        if let Some(earlier) = self.earlier.as_ref().filter(|_| stale && !self.is_full) {
            for (_, folder) in earlier.folders.iter().filter(|(key, _)| key.layer == Layer::Nested) {
                locator.walk(&folder.path);
            }
        }
        self.touched.iter().for_each(|path| locator.add_touch(path));
        self.words.iter().for_each(|path| locator.add_word(path));
        locator
    }

    /// Adds the sweeps' files to the locations, and returns the folders among theirs that may hold guidance.
    fn expand_sweeps(&self, fs: &dyn FileSystem, base: &Base, locator: &mut Locator) -> Vec<String> {
        let mut sweeper = Sweeper::new(fs, base, &self.scope.places.home);
        locator.locations.swept.extend(sweeper.expand_all(&self.sweeps));
        // The old sweeps may not all fit the limits, and what they brought must not be withdrawn for that.
        for id in &self.sent_for_folders {
            sweeper.add_folders_above(&paths::resolve(&base.project.root, id, &self.scope.places.home));
        }
        let folders = sweeper.folders();
        for folder in &folders {
            locator.walk(folder);
        }
        folders
    }

    fn nested_folders<'a>(&self, base: &'a Base, locator: &'a Locator) -> Vec<(Layer, &'a str)> {
        let is_nested = |folder: &str| base.workplaces.is_nested(folder, self.scope.instructions());
        // Behind a link that stays in the project, files go by their real location.
        let touched =
            locator.folders.values().filter(|it| paths::key(&it.path) == paths::key(&it.real) || !is_nested(&it.real));
        let folders = touched.map(|folder| folder.path.as_str()).chain(base.workplaces.entered_folders());
        folders.filter(|folder| is_nested(folder)).map(|folder| (Layer::Nested, folder)).collect()
    }

    /// Adds those of `wanted` that `folders` lacks, from broad to specific.
    fn collect(&self, reader: &mut Reader, wanted: Vec<(Layer, &str)>, folders: &mut Folders) {
        let mut wanted: BTreeMap<_, _> =
            wanted.into_iter().map(|(layer, path)| (FolderKey::new(layer, path), path)).collect();
        wanted.retain(|key, _| !folders.contains_key(key));
        for (key, path) in wanted {
            let mut folder = Folder::collect(reader, key.layer, path);
            let earlier = self.earlier.as_ref().and_then(|earlier| earlier.folders.get(&key));
            if let Some(earlier) = earlier.filter(|_| !folder.unreadable.is_empty()) {
                folder.keep_last_good(earlier);
            }
            if !folder.is_empty() {
                let same = earlier.filter(|earlier| ***earlier == folder).cloned();
                folders.insert(key, same.unwrap_or_else(|| Arc::new(folder)));
            }
        }
    }

    fn find_branches(&self, fs: &dyn FileSystem, base: &Base) -> HashMap<String, Option<String>> {
        let mut git = Git::new(fs, &self.scope.places.home);
        let reachable = self.branch_paths.iter().filter(|path| !base.is_other_machine(path));
        let trees = reachable.filter_map(|path| git.branch_at(path).ok()?);
        trees.map(|(top, branch)| (paths::key(top).into(), branch)).collect()
    }
}

/// The map is copied only if a file is new to it.
fn with_sources(mut known: Arc<Sources>, read: Sources) -> Arc<Sources> {
    for (path, source) in read {
        if known.get(&path).is_none_or(|known| !Arc::ptr_eq(known, &source)) {
            Arc::make_mut(&mut known).insert(path, source);
        }
    }
    known
}

impl Findings {
    /// Whether `other` is known to give the same items. It may have asked the disk other things.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scope.config, &other.scope.config)
            && Arc::ptr_eq(&self.locations, &other.locations)
            && self.project() == other.project()
            && self.base.problems == other.base.problems
            && self.folders.len() == other.folders.len()
            && self.folders.values().zip(other.folders.values()).all(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
    }

    /// Whether a look at the file `path` could show neither a new folder nor a link, unless the disk has changed.
    pub(super) fn covers_file(&self, path: &str) -> bool {
        self.plain_folders.holds(path)
    }

    pub(super) fn project(&self) -> &Project {
        &self.base.project
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &FoundFile> {
        self.folders.values().flat_map(|folder| &folder.files)
    }
}
