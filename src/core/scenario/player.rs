//! Takes a [`Session`] through a conversation in the host's place. Scenarios and replays drive one only through this.

use serde::Serialize;
use ts_rs::TS;

use super::explored::Explored;
use super::{Preset, subfolders};
use crate::core::conditions::Evidence;
use crate::core::dsh;
use crate::core::dsh::results;
use crate::core::engine::Engine;
use crate::core::history::{self, Seq};
use crate::core::pipeline::ledger::SentMessage;
use crate::core::pipeline::{Judgement, Outgoing, Pending};
use crate::core::report::Report;
use crate::core::session::{AgentState, Assembly, Event, Question, Session, Start};
use crate::core::sources::files::Preview;
use crate::core::sources::files::fs::FileSystem;

#[derive(Clone)]
pub struct ToolCall {
    pub tool: String,
    /// As JSON.
    pub arguments: String,
    /// A script in `run_code` makes it.
    pub is_nested: bool,
}

/// What the rules do with a call. From the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Treatment {
    Runs,
    Held,
    Asked,
    Blocked,
}

#[derive(Debug, Serialize, TS)]
pub struct CallVerdict {
    pub tool: String,
    /// Its file or its command, in short.
    pub target: String,
    pub outcome: Treatment,
    /// The ids of the rules that stop it. None does if it is held behind another call, or if its tool is dropped.
    pub rules: Vec<String>,
    /// What the model gets in place of the call's result.
    #[serde(skip)]
    pub refusal: Option<String>,
    #[serde(skip)]
    pub seq: Seq,
}

pub struct Player<'a> {
    engine: &'a Engine,
    disk: &'a dyn FileSystem,
    session: Session,
    assembly: Assembly,
    explored: Explored,
    last_seq: Seq,
}

/// A session that knows its preset, and has had no turn.
pub(super) fn new_session(engine: &Engine, preset: &Preset, cwd: &str, subagent: bool) -> Session {
    let mut session = Session::new(engine, Start { subagent, cwd: cwd.into(), ..Start::default() });
    tell_of(preset, &mut session);
    session
}

fn tell_of(preset: &Preset, session: &mut Session) {
    session.observe(Event::Preset { id: preset.id.clone(), complete: preset.complete.clone() });
    session.observe(Event::Loader(preset.loader.clone()));
    session.offer_tools(preset.tools.clone());
    session.set_blocking(preset.blocking);
    session.note_unblockable(preset.unblockable.clone());
}

impl<'a> Player<'a> {
    pub fn new(engine: &'a Engine, disk: &'a dyn FileSystem, preset: &Preset, cwd: &str, subagent: bool) -> Self {
        let mut player = Self {
            engine,
            disk,
            session: new_session(engine, preset, cwd, subagent),
            assembly: preset.assembly.clone(),
            explored: Explored::default(),
            last_seq: 0,
        };
        player.supply(Question::Assembly);
        player
    }

    /// From 1.
    pub fn turn(&self) -> u32 {
        self.session.pipeline().history().turn().number()
    }

    pub fn choose_preset(&mut self, preset: &Preset) {
        tell_of(preset, &mut self.session);
        self.explored = Explored::default();
    }

    pub fn choose_model(&mut self, model: String) {
        self.assembly.variables.insert(dsh::MODEL_VARIABLE.into(), model);
        self.session.invalidate();
        self.explored = Explored::default();
    }

    pub fn start_turn(&mut self) {
        self.log(Event::TurnStarted);
    }

    pub fn say(&mut self, text: &str) -> Seq {
        self.log(|seq| Event::Said(seq, text.into()))
    }

    pub fn call_for_rule(&mut self, name: String) -> Seq {
        self.log(|seq| Event::RuleCalled(seq, name))
    }

    /// A request and the model's answer to it. Returns our messages that were new in it.
    pub fn request(&mut self) -> Vec<SentMessage> {
        let sent = self.send_request();
        self.answer();
        sent
    }

    /// The first half of [`Self::request`].
    pub(super) fn send_request(&mut self) -> Vec<SentMessage> {
        self.supply_if_new(Question::Request);
        let plan = self.session.plan(self.engine, &[], false);
        plan.append.into_iter().map(|message| self.send(message)).collect()
    }

    pub(super) fn answer(&mut self) {
        self.log(Event::Answered);
    }

    /// The latest request and its answer had this many tokens.
    pub fn measure(&mut self, tokens: u32) -> Seq {
        self.log(|seq| Event::Measured(seq, tokens))
    }

    /// All from `first` on was taken back.
    pub fn rewind(&mut self, first: Seq) {
        self.session.observe(Event::Rewound(first));
    }

    pub fn move_to(&mut self, folder: String) {
        self.log(|seq| Event::Moved(seq, folder));
        self.explored = Explored::default();
    }

    /// Logs a call of the model's latest answer, and has it judged. The user is taken to agree if they are asked.
    pub fn call(&mut self, call: &ToolCall) -> CallVerdict {
        let ToolCall { tool, arguments, is_nested } = call.clone();
        let seq = self.log(|seq| Event::Called { seq, tool, arguments });
        self.supply_if_new(Question::Call(Some(seq)));
        let judgement = match self.session.admit_tool(self.engine, &call.tool) {
            Some(result) => Judgement::Refuse { outcome: history::Outcome::Blocked, rules: Vec::new(), result },
            None => self.session.judge(self.engine, Pending { seq, is_nested, can_ask: true }),
        };
        let (outcome, rules, refusal) = match judgement {
            Judgement::Run => (Treatment::Runs, Vec::new(), None),
            Judgement::Ask { rules, .. } => (Treatment::Asked, rules, None),
            Judgement::Refuse { outcome: history::Outcome::Held, rules, result } => {
                (Treatment::Held, rules, Some(result))
            }
            Judgement::Refuse { rules, result, .. } => (Treatment::Blocked, rules, Some(result)),
        };
        let logged = self.session.pipeline().history().call(seq).expect("the call has just been logged");
        CallVerdict {
            tool: logged.tool.clone(),
            target: logged.target.clone(),
            outcome,
            rules,
            refusal: refusal.map(|reason| format!("{}{reason}", dsh::DENIAL_PREFIX)),
            seq,
        }
    }

    /// Logs the result of a call: its refusal if it has one, or else `text`.
    pub fn give_result(&mut self, call: &CallVerdict, is_error: bool, text: String) -> Seq {
        let is_error = is_error || call.refusal.is_some();
        let text = call.refusal.clone().unwrap_or(text);
        if is_error || self.session.watch(self.engine).results {
            return self.log(|seq| Event::Returned { seq, call: call.seq, is_error, text });
        }
        // A session keeps the texts that it is given, and results are most of a conversation.
        self.log(|seq| Event::Ended { seq, call: call.seq, tail: results::tail_of(&text).into() })
    }

    /// A call that succeeds with no output, if it runs.
    pub fn call_and_return(&mut self, call: &ToolCall) -> CallVerdict {
        let verdict = self.call(call);
        self.give_result(&verdict, false, String::new());
        verdict
    }

    /// The model would end its turn. Returns the message that gives it one more request, if any is due.
    pub fn before_stop(&mut self) -> Option<SentMessage> {
        self.supply(Question::Stop);
        let message = self.session.before_stop(self.engine)?;
        Some(self.send(message))
    }

    pub fn note_compaction(&mut self) {
        self.log(Event::Compacted);
    }

    /// Of our messages, the model can now see only these.
    pub fn see_only(&mut self, sent: Vec<Seq>) {
        self.session.observe(Event::Rewritten { sent, loader: Vec::new() });
    }

    /// The rules that match the call, result or message at `seq`, by id. One may match in several ways.
    pub fn matches_at(&self, seq: Seq) -> Vec<(String, Evidence)> {
        let matched = self.session.pipeline().matched_at(self.engine.in_force(), seq);
        matched.into_iter().map(|found| (found.item.id.clone(), found.evidence)).collect()
    }

    /// What `/prompter` would say now, and the files behind it. Both cover the files in `subfolders`.
    pub(super) fn report(&self, subfolders: &[String]) -> (Report, Preview) {
        let mut copy = self.session.clone();
        let scan = copy.next_scan(self.engine, true).expect("a report always looks at the files");
        let findings = scan.run(self.disk);
        copy.accept(findings.clone());
        let report = copy.report(self.engine, AgentState::Running, Vec::new());
        if subfolders.is_empty() {
            return (report, Preview::in_conversation(&findings, copy.pipeline()));
        }
        let findings = subfolders::scan(&copy, self.engine, subfolders).run(self.disk);
        let files = Preview::in_conversation(&findings, copy.pipeline());
        (subfolders::add_to(report, &copy, self.engine, findings), files)
    }

    /// The assembly changes only by a choice or a move, and those forget what is explored.
    fn supply_if_new(&mut self, question: Question) {
        if self.explored.catch_up(self.session.pipeline().history(), self.disk) {
            self.supply(question);
        }
    }

    fn supply(&mut self, question: Question) {
        self.session.supply(self.engine, question, &self.assembly, self.disk);
    }

    fn send(&mut self, Outgoing { text, .. }: Outgoing) -> SentMessage {
        let message = SentMessage { seq: self.last_seq + 1, turn: self.turn(), text };
        self.log(|_| Event::Sent(message.clone()));
        message
    }

    /// Gives the event the next place in the log, and returns that.
    fn log(&mut self, event: impl FnOnce(Seq) -> Event) -> Seq {
        self.last_seq += 1;
        self.session.observe(event(self.last_seq));
        self.last_seq
    }
}
