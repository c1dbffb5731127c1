//! Work of the core's that looks at files, off the event loop: on the local disk, or through the host's provider.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use napi::bindgen_prelude::AsyncTask;
use napi::{Error, Result};

use super::{Job, Json, job};
use crate::core::sources::files::fs::{Answer, FileQuestion, FileSystem, Local, Provider};

crossing! { Answer, FileQuestion }

/// A promise of the questions that the provider must answer before the next run.
pub type Run = AsyncTask<Job<Json<Vec<FileQuestion>>>>;

type Work<T> = Box<dyn Fn(&dyn FileSystem) -> T + Send>;

pub struct FileWork<T>(Arc<Mutex<Progress<T>>>);

struct Progress<T> {
    /// Dropped once there is a result, since the garbage collector cannot tell how much it holds.
    unfinished: Option<(Work<T>, Provider)>,
    result: Option<T>,
}

impl<T: Send + 'static> FileWork<T> {
    pub fn new(work: impl Fn(&dyn FileSystem) -> T + Send + 'static) -> Self {
        let progress = Progress { unfinished: Some((Box::new(work), Provider::default())), result: None };
        Self(Arc::new(Mutex::new(progress)))
    }

    /// Through a provider, the work is finished only when a run leaves no questions.
    pub fn run(&self, through_provider: bool) -> Run {
        let shared = Self(self.0.clone());
        job(move || {
            let mut progress = shared.lock();
            let Some((work, provider)) = &progress.unfinished else { return Json(Vec::new()) };
            let result = work(if through_provider { provider } else { &Local });
            let questions = provider.take_questions();
            if questions.is_empty() {
                *progress = Progress { unfinished: None, result: Some(result) };
            }
            Json(questions)
        })
    }

    pub fn answer(&self, question: FileQuestion, answer: Answer) {
        if let Some((_, provider)) = &mut self.lock().unfinished {
            provider.answer(question, answer);
        }
    }

    pub fn take_result(&self) -> Result<T> {
        self.lock().result.take().ok_or_else(|| Error::from_reason("the files have not all been looked at"))
    }

    fn lock(&self) -> MutexGuard<'_, Progress<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
