//! What the user is told, in both languages of the web page.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Builds a [`Note`] from two format strings, English first. Arguments after them go to both.
#[macro_export]
macro_rules! note {
    ($en:literal, $zh:literal $(, $($argument:tt)*)?) => {
        $crate::core::note::Note { en: format!($en $(, $($argument)*)?), zh: format!($zh $(, $($argument)*)?) }
    };
}

/// One sentence for the user. It displays in English.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Note {
    pub en: String,
    pub zh: String,
}

impl Note {
    /// "This or that".
    pub fn or(self, other: Self) -> Self {
        Self { en: format!("{} or {}", self.en, other.en), zh: format!("{}或{}", self.zh, other.zh) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.en)
    }
}
