//! What a scan depends on besides the files and the calls, and what it settles before it looks in any folder.

use std::sync::Arc;

use crate::core::config::{Config, InstructionsConfig};
use crate::core::item::ItemSet;
use crate::core::paths::{self, ancestors};
use crate::core::problem::Problem;
use crate::core::sources::files::cause::Cause;
use crate::core::sources::files::filters::PathFilters;
use crate::core::sources::files::found::Layer;
use crate::core::sources::files::fs::FileSystem;
use crate::core::sources::files::git::Git;
use crate::core::sources::files::names::Names;
use crate::core::sources::files::project::{Places, Project};
use crate::core::sources::files::workplaces::{Workplace, Workplaces};

#[derive(Debug)]
pub struct ScanScope {
    pub(in super::super) config: Arc<Config>,
    pub(in super::super) places: Places,
    /// The other working directories that the conversation has had, oldest first.
    pub(in super::super) entered: Vec<String>,
    /// A rule that is already known has `branches`.
    pub(in super::super) watches_branches: bool,
    /// One has `reads`.
    pub(in super::super) watches_reads: bool,
}

impl ScanScope {
    /// `agents_home` is `$DSH_AGENTS_HOME`.
    pub fn new(config: Arc<Config>, workspace: &str, user: Option<u32>, agents_home: Option<&str>) -> Self {
        let home = &config.homes.user;
        let agents_home = agents_home.map(str::trim).filter(|path| !path.is_empty()).unwrap_or(".agents");
        let places = Places {
            cwd: paths::resolve(home, workspace, home),
            home: home.clone(),
            dsh_home: config.homes.dsh.clone(),
            agents_home: paths::resolve(home, agents_home, home),
            user,
        };
        Self { config, places, entered: Vec::new(), watches_branches: false, watches_reads: false }
    }

    pub fn with_config(self, config: Arc<Config>) -> Self {
        Self { config, ..self }
    }

    /// The same, for a conversation that already has these rules.
    pub fn knowing<'a>(mut self, sets: impl Iterator<Item = &'a ItemSet>) -> Self {
        for set in sets {
            self.watches_branches |= set.has_branches();
            self.watches_reads |= set.matcher().watches_reads();
        }
        self
    }

    pub(in super::super) fn instructions(&self) -> &InstructionsConfig {
        &self.config.instructions
    }

    /// Whether the same files would give the same findings under `other`.
    pub(in super::super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.config, &other.config) && self.places == other.places && self.entered == other.entered
    }

    /// The folders that count from the first request on.
    pub(super) fn starting_folders(&self, base: &Base, fs: &dyn FileSystem) -> Vec<(Layer, &str)> {
        let config = self.instructions();
        let Places { cwd, home, agents_home, .. } = &self.places;
        let root = &base.project.root;
        // The checkout around a worktree holds another branch's version of the same files.
        let checkout = Git::new(fs, home).checkout_around(root).unwrap_or_default();
        let mut folders = Vec::new();
        for folder in ancestors(cwd) {
            if paths::contains(root, folder) {
                folders.extend(base.workplaces.first.layer_of(folder, config).map(|layer| (layer, folder)));
            } else if config.scan_parents && checkout.is_none_or(|checkout| !paths::contains(checkout, folder)) {
                folders.push((Layer::Parents, folder));
            }
        }
        if config.scan_global {
            folders.extend([&config.dsh_home, agents_home, home].map(|folder| (Layer::Global, folder.as_str())));
        }
        folders
    }
}

#[derive(Debug)]
pub struct Base {
    /// The one that the conversation began in. All ids are relative to it.
    pub project: Project,
    pub workplaces: Workplaces,
    pub names: Names,
    pub filters: PathFilters,
    pub problems: Vec<Problem>,
}

impl Base {
    /// A root that cannot be looked up now stays what it was `earlier`.
    pub(super) fn find(fs: &dyn FileSystem, scope: &ScanScope, earlier: Option<&Self>) -> Self {
        let config = scope.instructions();
        let places = &scope.places;
        let mut problems = Vec::new();
        let mut workplace_at = |folder: &str| {
            let root = places.find_root(fs, folder, &config.project_root_markers).unwrap_or_else(|error| {
                problems.push(Problem::new(folder, Cause::NoProjectRoot { error: error.to_string() }));
                let known = earlier.and_then(|earlier| earlier.workplaces.iter().find(|it| it.folder == folder));
                known.map_or(folder, |known| &known.root).into()
            });
            Workplace { folder: folder.into(), root }
        };
        let first = workplace_at(&places.cwd);
        let project = Project::new(&first.root, fs.real_or_same(&first.root), places);
        let entered = scope.entered.iter().map(|folder| workplace_at(&project.respell(folder))).collect();
        let workplaces = Workplaces { first, entered };
        let filters = PathFilters::load(fs, config, &places.home, &workplaces);
        Self { project, workplaces, names: Names::new(config), filters, problems }
    }

    /// Whether `path` is on a network share that holds none of the conversation's projects.
    pub fn is_other_machine(&self, path: &str) -> bool {
        self.workplaces.iter().all(|workplace| paths::is_other_machine(&workplace.root, path))
    }
}
