//! What the user is told, in both languages of the web page.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Builds a [`Note`] from two format strings, English first. Arguments after them go to both.
#[macro_export]
macro_rules! note {
    ($en:literal, $zh:literal $(, $($argument:tt)*)?) => {
        $crate::core::note::Note { en: format!($en $(, $($argument)*)?), zh: format!($zh $(, $($argument)*)?) }
    };
}

/// One sentence for the user. It displays in English.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub en: String,
    pub zh: String,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.en)
    }
}

/// Something that the user may want to fix: an item, a file or a config key, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub subject: String,
    pub reason: Note,
}

impl Problem {
    pub fn new(subject: impl Into<String>, reason: Note) -> Self {
        Self { subject: subject.into(), reason }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.subject, self.reason)
    }
}
