//! A scan for instruction files, for JavaScript.

use std::sync::Arc;

use napi::Result;
use napi::bindgen_prelude::Uint8Array;
use napi_derive::napi;

use super::Json;
use super::file_work::{FileWork, Run};
use crate::core::sources::files::fs::{Answer, FileQuestion};
use crate::core::sources::files::{self, Findings};

/// One look at the filesystem.
#[napi]
pub struct Scan {
    work: FileWork<Arc<Findings>>,
}

#[napi]
impl Scan {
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
}

impl Scan {
    pub(super) fn of(scan: files::Scan) -> Self {
        Self { work: FileWork::new(move |disk| scan.run(disk)) }
    }

    pub(super) fn finish(&self) -> Result<Arc<Findings>> {
        self.work.take_result()
    }
}
