//! The visited folders in which a file is where its path says: no link leads to them, and they hold none.

use std::collections::HashMap;
use std::sync::Arc;

use crate::core::paths::{key, parent};
use crate::core::sources::files::fs::FileSystem;

/// A larger folder is not searched for links, and so does not count as plain.
const MAX_NAMES: usize = 1024;

/// For each folder that has been searched, by its [`key`], whether it is plain.
#[derive(Clone, Debug, Default)]
pub struct PlainFolders(HashMap<String, bool>);

impl PlainFolders {
    /// Adds the folders of `paths`, which must have no link on their way. It is copied only if one of them is new.
    pub fn with_folders_of(mut self: Arc<Self>, paths: &[String], fs: &dyn FileSystem) -> Arc<Self> {
        for folder in paths.iter().filter_map(|path| parent(path)) {
            if !self.0.contains_key(&*key(folder)) {
                Arc::make_mut(&mut self).0.insert(key(folder).into(), fs.has_no_links(folder, MAX_NAMES));
            }
        }
        self
    }

    /// Whether `path` lies directly in one of them.
    pub fn holds(&self, path: &str) -> bool {
        parent(path).is_some_and(|folder| self.0.get(&*key(folder)) == Some(&true))
    }
}
