//! The page's previews, and the rules in untouched subfolders, for JavaScript.

use napi::Result;
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi_derive::napi;
use serde::Serialize;
use ts_rs::TS;

use super::engine::Engine;
use super::file_work::{FileWork, Run};
use super::files::Scan;
use super::session::Session;
use super::types::Attempt;
use super::{Job, Json, job};
use crate::core::note::Note;
use crate::core::paths;
use crate::core::problem::Problem;
use crate::core::report::{Report, examples};
use crate::core::scenario::{Inventory, Playback, Preset as PresetParts, Scenario, subfolders};
use crate::core::session::{AgentState, Cause as HostFault};
use crate::core::sources::files::Preview as InstructionFiles;
use crate::core::sources::files::fs::{Answer, FileQuestion};
use crate::core::text::join_lines;

crossing! { InstructionFiles, Inventory, Playback, Scenario, WholeReport }

#[napi]
impl Engine {
    #[napi(catch_unwind)]
    pub fn inventory(&self, preset: Json<PresetParts>) -> Json<Inventory> {
        Json(Inventory::new(&self.core.borrow(), &preset.0))
    }

    /// The wrong examples of the prompts, each at a key such as `prompts[2].shouldMatch[0]`.
    #[napi(catch_unwind)]
    pub fn wrong_examples(&self, prompts: Json<Vec<serde_json::Value>>) -> Json<Vec<Problem>> {
        Json(examples::problems_of_drafts(self.core.borrow().in_force(), prompts.0))
    }

    /// The folders of the workspace that may hold guidance. It walks the tree, off the event loop.
    #[napi(catch_unwind, ts_return_type = "Promise<Json<Attempt<string[]>>>")]
    pub fn find_subfolders(&self, workspace: String) -> AsyncTask<Job<Json<Attempt<Vec<String>>>>> {
        let config = self.core.borrow().config().clone();
        let root = paths::resolve(&config.homes.user, &workspace, &config.homes.user);
        job(move || Json(subfolders::find(&config.instructions, &root).into()))
    }
}

/// A report that also lists the files in untouched subfolders, and the same as `/prompter` prints it.
#[derive(Serialize, TS)]
pub struct WholeReport {
    report: Report,
    text: Note,
}

#[napi]
impl Session {
    #[napi(catch_unwind)]
    pub fn scan_of_subfolders(&self, folders: Vec<String>) -> Scan {
        Scan::of(subfolders::scan(&self.core, &self.engine.borrow(), &folders))
    }

    /// `subfolders` is a finished scan of them, and `last_line` ends the text.
    #[napi(catch_unwind)]
    pub fn whole_report(
        &self,
        state: Json<AgentState>,
        faults: Json<Vec<HostFault>>,
        subfolders: &Scan,
        last_line: Json<Option<Note>>,
    ) -> Result<Json<WholeReport>> {
        let engine = self.engine.borrow();
        let own = self.core.report(&engine, state.0, faults.0);
        let report = subfolders::add_to(own, &self.core, &engine, subfolders.finish()?);
        let text = join_lines([report.text()].into_iter().chain(last_line.0));
        Ok(Json(WholeReport { report, text }))
    }
}

/// A scenario that is being played. It asks for files as a `Scan` does.
#[napi]
pub struct Trial {
    work: FileWork<Playback>,
}

#[napi]
impl Trial {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine, scenario: Json<Scenario>) -> Self {
        Self::of(engine, scenario.0)
    }

    /// A new conversation in `workspace`, which also lists the files on the way to the paths `touched`.
    #[napi(factory, catch_unwind)]
    pub fn in_workspace(engine: &Engine, workspace: String, touched: Vec<String>) -> Self {
        Self::of(engine, Scenario { subfolders: touched, ..Scenario::in_folder(&workspace) })
    }

    /// Runs off the event loop. Through a provider, it is finished only when it returns no questions.
    #[napi(catch_unwind, ts_return_type = "Promise<Json<FileQuestion[]>>")]
    pub fn run(&self, through_provider: bool) -> Run {
        self.work.run(through_provider)
    }

    #[napi(catch_unwind)]
    pub fn answer(&self, question: Json<FileQuestion>, answer: Json<Answer>) {
        self.work.answer(question.0, answer.0);
    }

    #[napi(catch_unwind)]
    pub fn answer_bytes(&self, question: Json<FileQuestion>, bytes: Uint8Array) {
        self.work.answer(question.0, Answer::Bytes(bytes.to_vec()));
    }

    #[napi(catch_unwind)]
    pub fn playback(&self) -> Result<Json<Playback>> {
        self.work.take_result().map(Json)
    }

    #[napi(catch_unwind)]
    pub fn files(&self) -> Result<Json<InstructionFiles>> {
        Ok(Json(self.work.take_result()?.files))
    }
}

impl Trial {
    fn of(engine: &Engine, scenario: Scenario) -> Self {
        let engine = engine.core.borrow().clone();
        Self { work: FileWork::new(move |disk| scenario.play(&engine, disk)) }
    }
}
