//! One file as a scan found it, before it is compared with the others.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::formats::Format;
use super::imports::Import;
use super::reader::Located;
use super::rule::Rule;
use super::scan::Base;
use super::source::Source;
use crate::core::conditions::{Conditions, check_glob};
use crate::core::config::Prompt;
use crate::core::item::{FileLines, Item, Status, Trigger};
use crate::core::paths;

/// Begins the text of a file that is for some paths only.
pub const SCOPE_HEADING: &str = "(Applies to";
/// Begins the scope of a file that is for all of a nested folder.
pub const WHOLE_FOLDER: &str = "files under";

/// Broad to specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Layer {
    Global,
    /// Above the project root.
    Parents,
    /// From the project root down to just above the working directory.
    Project,
    Cwd,
    /// Any other folder of a project that a tool has touched, or that the conversation has moved to.
    Nested,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FoundFile {
    pub item: Item,
    pub path: String,
    pub layer: Layer,
    pub format: &'static Format,
    /// The paths of the files whose imports led here, outermost first.
    pub importers: Vec<String>,
    /// The paths that it applies to, in words for the model. Empty if that is not the whole of its condition.
    pub scope: String,
    /// The id of the file that is sent in its place, which has the same text.
    pub same_as: Option<String>,
    /// `None` if it was not read, or if the item is not its text.
    pub content: Option<Content>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub real: String,
    pub is_linked: bool,
    /// The item is only the line that describes it.
    pub is_listed: bool,
    pub source: Arc<Source>,
    /// The folder that its globs start at.
    pub base: String,
    pub globs_line: Option<usize>,
    /// The `@` paths that name no file.
    pub missing_imports: Vec<Import>,
}

/// Where a file was found.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub base: &'a Base,
    pub folder: &'a str,
    pub layer: Layer,
}

impl Site<'_> {
    pub fn id(&self, path: &str) -> String {
        self.base.project.id(path)
    }

    /// Whether the conversation has worked in the folder, or below it in the same project.
    pub fn is_workplace(&self) -> bool {
        self.layer != Layer::Global && self.base.workplaces.has_worked_in(self.folder)
    }

    /// The folder, if its rules are only for calls that are made in it.
    pub fn nested_folder(&self) -> Option<String> {
        (self.layer == Layer::Nested).then(|| self.folder.into())
    }

    /// The file with its whole text. An import leaves it to its `importers` to say what it applies to.
    pub fn whole(
        &self,
        path: &str,
        format: &'static Format,
        importers: Vec<String>,
        (file, source): (Located, Arc<Source>),
        rule: &Rule,
    ) -> FoundFile {
        let (mut prompt, mut scope) = self.scoped(rule);
        if !importers.is_empty() || rule.body.text.is_empty() {
            scope.clear();
        }
        let heading = if scope.is_empty() { String::new() } else { format!("{SCOPE_HEADING} {scope})\n") };
        prompt.text = heading + &rule.body.text;

        // A global rule's globs start at the root of each project.
        let bases = if self.layer == Layer::Global { self.base.workplaces.roots() } else { vec![self.folder] };
        let mut item = prompt.to_item(self.id(path), Some(bases[0].into()));
        for &base in &bases[1..] {
            item.conditions.merge(&prompt.to_item(String::new(), Some(base.into())).conditions);
        }
        item.folder = self.nested_folder();
        item.is_global = self.layer == Layer::Global;
        if rule.description.is_some() {
            item.described_file = Some(importers.first().map_or(path, String::as_str).into());
        }
        if let Some(reason) = &rule.off {
            item.status = Status::Withheld(reason.clone());
        }
        let lines_added = item.text().lines().count().saturating_sub(rule.body.text.lines().count());
        // Whatever a tool calls its key for globs, a problem with them is about `paths`.
        let mut keys = Vec::from_iter(rule.globs_line.map(|line| ("paths".to_owned(), line)));
        if let Ok(fields) = source.fields() {
            keys.extend(fields.iter().map(|field| (field.key.clone(), field.line)));
        }
        item.file = Some(Arc::new(FileLines {
            keys,
            path: self.path_to_read(if file.is_linked { &file.real } else { path }),
            runs: rule.body.runs.iter().map(|&(in_text, in_file)| (in_text + lines_added, in_file)).collect(),
        }));
        let content = Content {
            real: file.real,
            is_linked: file.is_linked,
            is_listed: false,
            source,
            base: bases[0].into(),
            globs_line: rule.globs_line,
            missing_imports: Vec::new(),
        };
        FoundFile { importers, scope, content: Some(content), ..self.without_content(path, format, item) }
    }

    /// The rule's prompt as it applies in this folder, and its [`FoundFile::scope`].
    fn scoped(&self, rule: &Rule) -> (Prompt, String) {
        let mut prompt = rule.prompt.clone();
        let conditions = prompt.to_item(String::new(), None).conditions;
        let has_other_conditions = conditions.0.len() > usize::from(!prompt.paths.is_empty());
        let mut scope = prompt.paths.join(", ");
        if let Some(folder) = self.name_for_model() {
            if !prompt.paths.is_empty() {
                scope = format!("{scope} under {folder}/");
            } else if self.layer == Layer::Nested && !has_other_conditions {
                scope = format!("{WHOLE_FOLDER} {folder}/");
                prompt.paths.extend((prompt.trigger != Trigger::Manual).then(|| "**".into()));
            }
        }
        self.add_globs_from_root(&mut prompt.paths);
        self.add_globs_from_root(&mut prompt.reads);
        prompt.paths.extend(rule.implied_globs.iter().cloned());
        if has_other_conditions {
            scope.clear();
        }
        (prompt, scope)
    }

    /// The globs of a rule in a subfolder are as often written from the project root as from that folder.
    fn add_globs_from_root(&self, globs: &mut Vec<String>) {
        let root = self.base.workplaces.root_of(self.folder).filter(|_| self.layer != Layer::Global);
        let Some(subfolder) = root.and_then(|root| paths::relative(root, self.folder)) else { return };
        let inside = globs.iter().filter_map(|glob| glob.strip_prefix(subfolder));
        let anchored = inside.filter(|glob| !subfolder.is_empty() && glob.starts_with('/') && check_glob(glob).is_ok());
        globs.extend(anchored.map(String::from).collect::<Vec<_>>());
    }

    /// The line that stands for `whole` until it is called for. It takes over the file's id.
    pub fn listing(&self, whole: &mut FoundFile, description: &str) -> FoundFile {
        let text = format!("Read {} when it is relevant: {description}", self.path_to_read(&whole.path));
        let item = self.item_for_folder(&whole.path, &text);
        whole.item.id.push_str("#full");
        let content = whole.content.clone().map(|content| Content { is_listed: true, ..content });
        FoundFile { item, content, ..whole.clone() }
    }

    /// A file that was not read.
    pub fn unread(&self, path: &str, format: &'static Format, importers: Vec<String>, status: Status) -> FoundFile {
        let item = self.item_for_folder(path, "").with_status(status);
        FoundFile { importers, ..self.without_content(path, format, item) }
    }

    /// For an item that is not the text of the file at `path`.
    pub fn without_content(&self, path: &str, format: &'static Format, item: Item) -> FoundFile {
        FoundFile {
            item,
            path: path.into(),
            layer: self.layer,
            format,
            importers: Vec::new(),
            scope: String::new(),
            same_as: None,
            content: None,
        }
    }

    fn item_for_folder(&self, path: &str, text: &str) -> Item {
        let mut item = Item::new(self.id(path), text);
        if self.layer == Layer::Nested {
            item.conditions = Conditions::paths(vec!["**".into()], Some(self.folder.into()));
        }
        item
    }

    /// `path` as the model can pass it to a tool, in the folder where the conversation began.
    fn path_to_read(&self, path: &str) -> String {
        let first = &self.base.workplaces.first;
        let is_inside = first.folder == first.root && self.base.project.relative(path).is_some();
        if is_inside { self.id(path) } else { path.into() }
    }

    /// What to call the folder. `None` where its files are for the whole conversation.
    fn name_for_model(&self) -> Option<String> {
        let project = &self.base.project;
        match project.relative(self.folder) {
            _ if self.layer == Layer::Global => None,
            Some("") => (self.layer == Layer::Nested).then(|| ".".into()),
            Some(inside) => Some(inside.into()),
            None => Some(project.abbreviate(self.folder).trim_end_matches('/').into()),
        }
    }
}

impl FoundFile {
    /// The paths of its importers, then its own.
    pub fn import_chain(&self) -> impl Iterator<Item = &String> {
        self.importers.iter().chain([&self.path])
    }

    /// Whether it has a text that nothing but its conditions and audience keeps back.
    pub fn is_offered(&self) -> bool {
        !matches!(self.item.status, Status::Withheld(_)) && !self.item.text().is_empty()
    }

    /// Whether it was refused or left out, and so not even read.
    pub fn is_barred(&self) -> bool {
        matches!(self.item.status, Status::Withheld(_)) && self.content.is_none()
    }
}
