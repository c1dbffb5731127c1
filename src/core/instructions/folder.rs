//! Collects what one folder holds: its instruction files, its rules and their imports.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::entry::{Entry, Layer, Site};
use super::formats::{Delivery, Format, GLOBAL_RULES, LOCATIONS, Location, Rule};
use super::fs::{FileSystem, Kind};
use super::project::{join, name, parent};
use super::reader::{Fault, Located, Reach, Reader, Route, Source, unreadable};
use crate::core::config::InstructionsConfig;
use crate::core::item::Status;
use crate::core::note::{Note, Problem};
use crate::core::paths;

const AGENTS: &str = "AGENTS.md";
pub const OVERRIDE: &str = "AGENTS.override.md";

/// For one conversation, imports included.
pub const MAX_FILES: usize = 2000;
/// Names of any kind in one rule folder and the folders below it.
const MAX_NAMES: usize = 4096;
const MAX_HOPS: usize = 4;
/// Distinct `@` paths followed from one file, through all its hops.
const MAX_IMPORTS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folder {
    /// Weakest first.
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// The files and folders that could not be read.
    pub unreadable: Vec<(String, Note)>,
    pub bytes: usize,
}

pub struct Collector<'a, 'r> {
    pub fs: &'a dyn FileSystem,
    pub reader: &'a mut Reader<'r>,
    pub config: &'a InstructionsConfig,
    pub home: &'a str,
    pub site: Site<'a>,
    pub reach: Reach<'a>,
    pub route: Route<'a>,
    /// How many more files the conversation may have.
    pub room: usize,
    pub found: Folder,
}

impl Collector<'_, '_> {
    pub fn collect(mut self) -> Folder {
        let (folder, room) = (self.site.folder, self.reader.room);
        let names = self.names();
        // One fault for the folder says more than one for each name that it might hold.
        let faults: Option<Vec<_>> = names.iter().map(|name| self.fs.stat(&join(folder, name)).err()).collect();
        if let Some([fault, _, ..]) = faults.as_deref() {
            self.report(folder, Fault::Failed(unreadable(fault)));
            return self.found;
        }
        let locations = match self.site.layer {
            _ if !self.config.rules => &[][..],
            Layer::Global => &[GLOBAL_RULES],
            Layer::Parents => &[],
            _ => &LOCATIONS,
        };
        let is_nested = self.site.layer == Layer::Nested;
        for location in locations.iter().filter(|location| location.nests || !is_nested) {
            match location.suffix {
                Some(suffix) => self.rule_folder(location, suffix),
                None => self.file(&join(folder, location.path), location.format),
            }
        }
        for name in names {
            self.file(&join(folder, &name), Format::Plain);
        }
        self.apply_override();
        Folder { bytes: room - self.reader.room, ..self.found }
    }

    fn names(&self) -> Vec<String> {
        let config = self.config;
        let always = (self.site.layer == Layer::Global).then_some(AGENTS);
        let listed = config.instruction_file_candidates.iter().chain(&config.local_instruction_file_candidates);
        let mut names = Vec::new();
        for name in always.into_iter().chain(listed.map(String::as_str)) {
            for name in [name].into_iter().chain((name == AGENTS).then_some(OVERRIDE)) {
                if !names.iter().any(|known| known == name) {
                    names.push(name.to_owned());
                }
            }
        }
        names
    }

    /// `AGENTS.override.md` stands in for `AGENTS.md`, and so for the links and copies beside it.
    fn apply_override(&mut self) {
        let folder = self.site.folder;
        let is_own = |entry: &Entry| entry.importers.is_empty() && parent(&entry.path) == Some(folder);
        let named = |file| self.found.entries.iter().find(|entry| is_own(entry) && name(&entry.path) == file);
        let digest = |entry: &Entry| entry.content.as_ref().map(|content| content.digest);
        let stands_in =
            |entry: &&Entry| !entry.is_refused && (entry.content.is_none() || !entry.item.text().is_empty());
        let (Some(_), Some(replaced)) = (named(OVERRIDE).filter(stands_in), named(AGENTS).and_then(digest)) else {
            return;
        };
        let is_replaced =
            |entry: &&Entry| is_own(entry) && name(&entry.path) != OVERRIDE && digest(entry) == Some(replaced);
        let gone: Vec<String> = self.found.entries.iter().filter(is_replaced).map(|entry| entry.path.clone()).collect();
        for entry in &mut self.found.entries {
            if gone.contains(entry.importers.first().unwrap_or(&entry.path)) {
                entry.item.status =
                    Status::Withheld(note!("{OVERRIDE} stands in for {AGENTS}.", "{OVERRIDE} 取代了 {AGENTS}。"));
            }
        }
    }

    fn rule_folder(&mut self, location: &Location, suffix: &str) {
        let top = join(self.site.folder, location.path);
        let (mut queue, mut files) = (VecDeque::from([top.clone()]), Vec::new());
        let (mut listed, mut room) = (HashSet::new(), MAX_NAMES);
        while let Some(path) = queue.pop_front() {
            let located = self.reader.locate(&path, self.route, self.reach, |kind| kind == Kind::Directory);
            let names = located.and_then(|located| match located.filter(|folder| listed.insert(folder.real.clone())) {
                Some(folder) => Ok(self.fs.list(&folder.real, room + 1)?),
                None => Ok(Vec::new()),
            });
            let mut names = match names {
                Ok(names) if names.len() <= room => names,
                Ok(_) => {
                    let reason = note!("It holds more than {MAX_NAMES} names.", "其中的条目超过 {MAX_NAMES} 个。");
                    return self.report(&top, Fault::Failed(reason));
                }
                Err(fault) => {
                    self.report(&path, fault);
                    continue;
                }
            };
            room -= names.len();
            names.sort_unstable();
            // Editors and macOS leave hidden lock files and `._` twins beside the real ones.
            for name in names.iter().filter(|name| !name.starts_with('.')) {
                if name.to_ascii_lowercase().ends_with(suffix) {
                    files.push(join(&path, name));
                } else {
                    queue.push_back(join(&path, name));
                }
            }
        }
        files.iter().for_each(|path| self.file(path, location.format));
    }

    fn file(&mut self, path: &str, format: Format) {
        let loaded = self.load(path, self.route).and_then(|opened| {
            let Some((file, source)) = opened else { return Ok(()) };
            let rule = format.read(&source).map_err(Fault::Failed)?;
            let mut entry = self.site.entry(path, format, file, &source, &rule);
            if format.has_imports() && entry.is_offered() {
                self.follow_imports(&mut entry, &rule);
            }
            self.found.entries.push(entry);
            Ok(())
        });
        if let Err(fault) = loaded {
            self.push_faulty(path, format, fault, Vec::new());
        }
    }

    /// Each import is an entry of its own under the conditions of `top`, so that an edit resends that file alone.
    fn follow_imports(&mut self, top: &mut Entry, rule: &Rule) {
        let Some(content) = &top.content else { return };
        let mut seen = HashSet::from([content.real.clone()]);
        let mut queue = VecDeque::from([(top.clone(), content.source.imports(rule.body).to_vec())]);
        let (mut tried, mut loaded) = (HashSet::from([top.path.clone()]), Vec::new());
        'files: while let Some((importer, written)) = queue.pop_front() {
            let linked = importer.content.as_ref().filter(|content| content.is_linked);
            let folder = parent(linked.map_or(&importer.path, |content| &content.real)).unwrap_or("/");
            let importers = [&importer.importers[..], std::slice::from_ref(&importer.path)].concat();
            for written in written {
                let path = paths::resolve(folder, &written, self.home);
                if !tried.insert(path.clone()) {
                    continue;
                }
                if tried.len() > MAX_IMPORTS + 1 {
                    let reason = note!(
                        "Only its first {MAX_IMPORTS} @ paths are followed.",
                        "只处理前 {MAX_IMPORTS} 个 @ 路径。"
                    );
                    self.found.problems.push(Problem::new(&top.item.id, reason));
                    break 'files;
                }
                match self.load_import(&path, importers.len()) {
                    Ok(Some((file, source))) if seen.insert(file.real.clone()) => {
                        let Ok(Rule { body, .. }) = Format::Plain.read(&source) else { continue };
                        let inherited = Rule { prompt: rule.prompt.clone(), body, delivery: Delivery::Imported };
                        let entry = self.site.entry(&path, top.format, file, &source, &inherited);
                        let entry = Entry { importers: importers.clone(), ..entry };
                        // In a source file, `@param` and `@import` mean something else.
                        if is_prose(&path) {
                            queue.push_back((entry.clone(), source.imports(body).to_vec()));
                        }
                        self.found.entries.push(entry);
                        loaded.extend((importers.len() == 1).then_some(written));
                    }
                    Ok(_) => {}
                    Err(fault) => self.push_faulty(&path, top.format, fault, importers.clone()),
                }
            }
        }
        let is_import =
            |word: &str| word.strip_prefix('@').is_some_and(|path| loaded.iter().any(|known| known == path));
        if top.scope.is_empty() && rule.body.split_whitespace().all(is_import) {
            top.item.status = Status::Withheld(note!("It holds only imports.", "其中只有导入。"));
        }
    }

    fn load_import(&mut self, path: &str, hops: usize) -> Result<Option<(Located, Arc<Source>)>, Fault> {
        if hops <= MAX_HOPS {
            return self.load(path, Route::Named);
        }
        let reason = note!("Refused: it is more than {MAX_HOPS} imports away.", "已拒绝：导入超过 {MAX_HOPS} 层。");
        self.locate_file(path, Route::Named)?.map_or(Ok(None), |_| Err(Fault::Refused(reason)))
    }

    fn locate_file(&mut self, path: &str, route: Route) -> Result<Option<Located>, Fault> {
        self.reader.locate(path, route, self.reach, |kind| kind != Kind::Directory)
    }

    fn load(&mut self, path: &str, route: Route) -> Result<Option<(Located, Arc<Source>)>, Fault> {
        let Some(file) = self.locate_file(path, route)? else { return Ok(None) };
        if self.is_full(path) { Ok(None) } else { self.reader.open(file, self.reach).map(Some) }
    }

    fn is_full(&mut self, path: &str) -> bool {
        let is_full = self.found.entries.len() >= self.room;
        let reason = || {
            note!(
                "It and later files are over the limit of {MAX_FILES}.",
                "它及其后的文件超出了 {MAX_FILES} 个的上限。"
            )
        };
        if is_full && self.found.problems.last().is_none_or(|last| last.reason != reason()) {
            self.found.problems.push(Problem::new(self.site.project.id(path), reason()));
        }
        is_full
    }

    fn push_faulty(&mut self, path: &str, format: Format, fault: Fault, importers: Vec<String>) {
        if self.is_full(path) {
            return;
        }
        if let Fault::Failed(reason) = &fault {
            self.found.unreadable.push((path.into(), reason.clone()));
        }
        self.found.entries.push(Entry { importers, ..self.site.faulty(path, format, fault) });
    }

    fn report(&mut self, folder: &str, fault: Fault) {
        let (Fault::Refused(reason) | Fault::Failed(reason)) = &fault;
        self.found.problems.push(Problem::new(self.site.project.id(folder), reason.clone()));
        if let Fault::Failed(reason) = fault {
            self.found.unreadable.push((folder.into(), reason));
        }
    }
}

fn is_prose(path: &str) -> bool {
    let extension = name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    extension.is_none_or(|extension| ["md", "mdc", "mdx", "markdown", "txt"].contains(&extension.as_str()))
}

impl Folder {
    /// Gives back what `earlier` held at, below or by import from a path that cannot be read now.
    pub fn keep_last_good(&mut self, earlier: &Self) {
        for (index, kept) in earlier.entries.iter().enumerate().filter(|(_, entry)| entry.content.is_some()) {
            let paths = || kept.importers.iter().chain([&kept.path]);
            let covers = |(lost, _): &&(String, Note)| paths().any(|path| paths::relative(lost, path).is_some());
            let Some((_, reason)) = self.unreadable.iter().find(covers) else { continue };
            let is_same = |entry: &Entry| entry.path == kept.path && entry.importers.first() == kept.importers.first();
            let mut kept = kept.clone();
            match (self.entries.iter().position(is_same), kept.is_offered()) {
                (Some(at), true) if self.entries[at].content.is_none() => {
                    kept.item.status = Status::Failed(reason.clone());
                    self.entries[at] = kept;
                }
                (None, true) => {
                    kept.item.status = Status::Failed(reason.clone());
                    self.entries.insert(index.min(self.entries.len()), kept);
                }
                _ => {}
            }
        }
    }
}
