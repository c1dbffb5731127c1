//! Discovery against an in-memory filesystem, judged by what the model ends up with.

mod caches;
mod changes;
mod formats;
mod layers;
mod moves;
mod names;
mod permissions;
mod safety;
mod sweeps;
mod team;
mod touches;

use std::sync::Arc;

use serde_json::{Value, json};

use super::fs::Memory;
use super::{Discovery, Findings, ScanScope, Situation};
use crate::core::config::Homes;
use crate::core::engine::Engine;
use crate::core::history::Fact;
use crate::core::item::{Authority, Origin};
use crate::core::pipeline::Pipeline;
use crate::core::pipeline::ledger::SentMessage;
use crate::core::pipeline::reminder;
use crate::core::pipeline::{Judgement, Pending};
use crate::core::problem::Problem;
use crate::core::report::Report;

const ME: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Judged {
    Runs,
    Held,
    Asked,
    Blocked,
}

/// A conversation in a project at `/work/repo`.
struct Chat {
    fs: Memory,
    engine: Engine,
    conversation: Pipeline,
    discovery: Discovery,
    findings: Option<Arc<Findings>>,
    seq: u32,
    /// The ids in the last reminder.
    sent: Vec<String>,
}

impl Chat {
    /// Relative paths are in the project.
    fn new(files: &[(&str, &str)]) -> Self {
        let mut chat = Self {
            fs: Memory::default(),
            engine: engine(),
            conversation: Pipeline::new(false, "/work/repo".into(), "/home/me".into()),
            discovery: Discovery::default(),
            findings: None,
            seq: 0,
            sent: Vec::new(),
        };
        chat.write(".git/HEAD", "");
        files.iter().for_each(|(path, text)| chat.write(path, text));
        chat
    }

    fn within(mut self, cwd: &str) -> Self {
        self.conversation = Pipeline::new(false, absolute(cwd), "/home/me".into());
        self
    }

    fn with(mut self, settings: Value) -> Self {
        assert_eq!(self.engine.in_force_mut().apply_settings(&settings), []);
        self
    }

    fn write(&mut self, path: &str, text: impl AsRef<[u8]>) {
        self.fs.write(&absolute(path), text);
    }

    fn link(&mut self, path: &str, target: &str) {
        self.fs.link(&absolute(path), target);
    }

    fn turn(&mut self) -> &mut Self {
        self.record(Fact::TurnStarted);
        self.step(true)
    }

    fn touch(&mut self, path: &str) -> &mut Self {
        self.call("read", path)
    }

    fn call(&mut self, tool: &str, path: &str) -> &mut Self {
        self.record(Fact::Called { tool: tool.into(), arguments: json!({ "file_path": path }).to_string() });
        self.step(false)
    }

    fn record(&mut self, fact: Fact) {
        self.seq += 1;
        self.conversation.record(self.seq, fact);
    }

    fn scope(&self) -> ScanScope {
        let scope =
            ScanScope::new(self.engine.config().clone(), self.conversation.history().workspace(), Some(ME), None);
        scope.knowing(self.conversation.item_sets(self.engine.in_force()))
    }

    /// The model has answered with this call, which is judged before it runs.
    fn judge(&mut self, tool: &str, arguments: Value) -> Judged {
        self.record(Fact::Answered);
        self.record(Fact::Called { tool: tool.into(), arguments: arguments.to_string() });
        self.fs.asked.take();
        if let Some(scan) = self.discovery.look_ahead(self.scope(), &self.conversation) {
            self.discovery.accept(self.findings.insert(scan.run(&self.fs)).clone());
            self.discovery.offer(&mut self.conversation, None);
        }
        let call = Pending { seq: self.seq, is_nested: false, can_ask: true };
        match self.conversation.check(self.engine.in_force(), call) {
            Judgement::Run => Judged::Runs,
            Judgement::Ask { .. } => Judged::Asked,
            Judgement::Refuse { result, .. } if result.starts_with("Blocked") => Judged::Blocked,
            Judgement::Refuse { .. } => Judged::Held,
        }
    }

    fn bash(&mut self, command: &str) -> Judged {
        self.judge("bash", json!({ "command": command }))
    }

    fn move_to(&mut self, folder: &str) -> &mut Self {
        self.record(Fact::Moved(absolute(folder)));
        self.step(false)
    }

    /// As after a restart: the log is known, and the disk is not.
    fn forget_disk(&mut self) -> &mut Self {
        self.discovery = Discovery::default();
        self.conversation.offer(Origin::File, Arc::default());
        self
    }

    fn step(&mut self, is_first: bool) -> &mut Self {
        self.fs.asked.take();
        if let Some(scan) = self.discovery.plan(self.scope(), &self.conversation, is_first) {
            self.discovery.accept(self.findings.insert(scan.run(&self.fs)).clone());
        }
        self.discovery.offer(&mut self.conversation, is_first.then(Situation::default));
        self.deliver(&[])
    }

    fn deliver(&mut self, incoming: &[String]) -> &mut Self {
        self.sent.clear();
        for message in self.conversation.plan(self.engine.in_force(), incoming) {
            self.seq += 1;
            self.sent.extend(reminder::parse(&message.text).map(|entry| entry.id.into_owned()));
            self.conversation.see(SentMessage { seq: self.seq, turn: 1, text: message.text });
        }
        self
    }

    /// The ids that the model has, in the order in which it got them.
    fn ids(&self) -> Vec<&str> {
        self.conversation.ledger().standing.iter().map(|(_, id, _)| id).collect()
    }

    fn text(&self, id: &str) -> &str {
        &self.conversation.ledger().standing.get(Authority::File, id).expect("the model has it").text
    }

    /// Asserts that the report says `words` of `subject`, as an item's reason or as a problem.
    #[track_caller]
    fn assert_tells(&mut self, subject: &str, words: &str) {
        let Report { items, problems, .. } = self.report();
        let rows = items.into_iter().map(|row| (row.id, row.reason.en));
        let told: Vec<_> =
            rows.chain(problems.into_iter().map(|problem| (problem.subject.clone(), problem.to_string()))).collect();
        assert!(
            told.iter().any(|(id, reason)| id == subject && reason.contains(words)),
            "{:#?}",
            &told[..told.len().min(20)]
        );
    }

    fn report(&mut self) -> Report {
        self.conversation.catch_up(self.engine.in_force(), &[]);
        Report::live(&self.conversation, self.engine.in_force(), true)
    }

    /// Each as `subject:line code`.
    fn problems(&mut self) -> Vec<String> {
        let brief = |it: Problem| format!("{}:{} {}", it.subject, it.line.unwrap_or(0), it.cause.code());
        self.report().problems.into_iter().map(brief).collect()
    }

    fn asked(&self, verb: &str) -> Vec<String> {
        let asked = self.fs.asked.borrow();
        asked.iter().filter_map(|line| line.strip_prefix(verb)).map(|path| path.trim().to_owned()).collect()
    }
}

fn engine() -> Engine {
    let homes = Homes { user: "/home/me".into(), dsh: "/home/me/.dsh".into() };
    Engine::new(homes, &json!({ "instructions": { "presets": ["*"], "maxBytes": 64 << 20 } }))
}

fn absolute(path: &str) -> String {
    crate::core::paths::resolve("/work/repo", path, "/home/me")
}

const NONE: [&str; 0] = [];
