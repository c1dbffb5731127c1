//! Every decision, with no knowledge of Node or of the host.
//!
//! A source makes [`item`]s. A [`conversation`] [`select`]s the wanted ones, takes their [`difference`] from the
//! [`ledger`] of what the model can already see, and renders that as a [`reminder`].

#[macro_use]
pub mod note;

pub mod budget;
pub mod config;
pub mod conversation;
pub mod difference;
pub mod disk;
pub mod engine;
pub mod history;
pub mod instructions;
pub mod item;
pub mod ledger;
pub mod matching;
pub mod paths;
pub mod pins;
pub mod prompts;
pub mod reminder;
pub mod report;
pub mod roles;
pub mod sections;
pub mod select;
pub mod settings;
pub mod text;
