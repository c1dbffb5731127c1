//! Plays one log, and counts.

use std::collections::HashMap;

use super::log::{Entry, Event, Header, LogSeq, Placement};
use super::surface::Surface;
use super::tally::{Sample, Tally};
use crate::core::conditions::EvidenceKind;
use crate::core::dsh;
use crate::core::engine::Engine;
use crate::core::history::refusal::Refusal;
use crate::core::history::{self, Seq};
use crate::core::item::Origin;
use crate::core::paths;
use crate::core::pipeline::difference::LEFT_OUT_ID;
use crate::core::pipeline::ledger::SentMessage;
use crate::core::pipeline::reminder;
use crate::core::scenario::player::{Player, ToolCall};
use crate::core::scenario::{CallVerdict, Preset, Treatment};
use crate::core::sources::files::fs::FileSystem;
use crate::core::text::excerpt;

const MAX_SAMPLE_CHARS: usize = 100;

pub struct Conversation<'a> {
    player: Player<'a>,
    header: Header,
    /// For a log from another machine or project: the folder that stands for its own.
    stand_in: Option<String>,
    since: i64,
    /// A fork's own events have not begun.
    is_inherited: bool,
    /// The latest event is neither inherited nor too old. The others are played too, since later ones depend on them.
    is_counted: bool,
    is_bootstrap_turn: bool,
    /// `None` until an event is counted.
    tally: Option<Tally>,
    surface: Surface,
    /// The first message of the step, beside which ours would stand.
    first_of_step: Option<LogSeq>,
    /// Each reply whose size is known, with the player's number for that measure.
    measured: Vec<(LogSeq, Seq)>,
    /// The calls that have no result yet, by the host's id.
    open_calls: HashMap<String, (ToolCall, CallVerdict)>,
    /// The name that each `/rule` command has asked for, by the command's id.
    rule_commands: HashMap<String, String>,
    /// What has happened since the last request. That request's look at the disk may find more rules for it.
    unexamined: Vec<Happening>,
}

/// A call, a result or a message.
struct Happening {
    seq: Seq,
    /// A call in words.
    call: Option<String>,
    /// It is a script, whose own calls follow.
    is_script: bool,
    /// The rules whose match is counted already.
    counted: Vec<String>,
}

impl<'a> Conversation<'a> {
    /// It works in the resolved `folder`. What happened before `since` is not counted.
    pub fn new(engine: &'a Engine, disk: &'a dyn FileSystem, header: Header, folder: &str, since: i64) -> Self {
        let preset = Preset::named(header.agent_preset.clone());
        let own_folder = paths::resolve(folder, &header.cwd, &engine.config().homes.user);
        Self {
            player: Player::new(engine, disk, &preset, folder, header.is_subagent()),
            stand_in: (own_folder != folder && !header.cwd.is_empty()).then(|| folder.into()),
            since,
            is_inherited: header.is_seeded,
            is_counted: false,
            is_bootstrap_turn: false,
            header,
            tally: None,
            surface: Surface::default(),
            first_of_step: None,
            measured: Vec::new(),
            open_calls: HashMap::new(),
            rule_commands: HashMap::new(),
            unexamined: Vec::new(),
        }
    }

    /// What it has counted, unless all of it was inherited or too old.
    pub fn finish(mut self) -> Option<Tally> {
        self.count_matches();
        self.tally
    }

    pub fn take(&mut self, Entry { seq, time, event, placement }: Entry) {
        self.is_counted = !self.is_inherited && seq >= self.header.seed_length && time >= self.since;
        if let Some(placement) = placement.filter(|_| event != Event::SystemMessage) {
            self.place(seq, placement);
            if event != Event::Checkpoint {
                self.rewind_if_last_reply_is_replaced(placement);
            }
        }
        match event {
            Event::TurnStarted => {
                self.count_matches();
                self.is_bootstrap_turn = false;
                self.open_calls.clear();
                self.player.start_turn();
            }
            Event::StepStarted => self.first_of_step = None,
            Event::Bootstrap => self.is_bootstrap_turn = true,
            Event::Forked => {
                // A fork of a fork has inherited its parent's mark too.
                self.is_inherited = false;
                self.tally = None;
                self.unexamined.clear();
            }
            Event::Said(text) => {
                let seq = self.player.say(&text);
                self.note(Happening::other(seq));
            }
            Event::RuleAskedFor { command, name } => _ = self.rule_commands.insert(command, name),
            Event::CommandSucceeded(command) => {
                if let Some(name) = self.rule_commands.remove(&command) {
                    let seq = self.player.call_for_rule(name);
                    self.note(Happening::other(seq));
                }
            }
            Event::Checkpoint => self.player.note_compaction(),
            Event::ModelChosen(model) => self.player.choose_model(model),
            Event::PresetChosen(id) => self.player.choose_preset(&Preset::named(Some(id))),
            Event::Moved(folder) if self.stand_in.is_none() => self.player.move_to(folder),
            Event::Moved(_) => {}
            Event::OtherMessage | Event::SystemMessage => {}
            Event::Replied { .. } | Event::Called { .. } | Event::Returned { .. } if self.is_bootstrap_turn => {}
            // The host has rewritten an earlier reply.
            Event::Replied { .. } if matches!(placement, Some(Placement::Replace { .. })) => {}
            Event::Replied { has_calls, tokens } => self.reply(seq, has_calls, tokens),
            Event::Called { id, tool, arguments, is_nested } => {
                let arguments = self.relocate(arguments);
                self.call(id, ToolCall { tool, arguments, is_nested });
            }
            Event::Returned { id, is_error, text } => self.give_result(&id, is_error, text),
        }
    }

    fn place(&mut self, message: LogSeq, placement: Placement) {
        match placement {
            Placement::Append(_) => _ = self.first_of_step.get_or_insert(message),
            // The step's request comes after the compaction.
            Placement::Replace { .. } => self.first_of_step = None,
        }
        if self.surface.place(message, placement) {
            self.player.see_only(self.surface.ours());
        }
    }

    fn rewind_if_last_reply_is_replaced(&mut self, placement: Placement) {
        let Placement::Replace { start, end } = placement else { return };
        if self.measured.last().is_some_and(|(reply, _)| (start..=end).contains(reply)) {
            let taken_back = self.measured.split_off(self.measured.partition_point(|&(reply, _)| reply < start));
            self.player.rewind(taken_back[0].1);
        }
    }

    fn reply(&mut self, reply: LogSeq, has_calls: bool, tokens: u32) {
        self.request();
        if tokens > 0 {
            self.measured.push((reply, self.player.measure(tokens)));
        }
        if !has_calls && let Some(check) = self.player.before_stop() {
            self.count_message(&check, reply);
        }
    }

    fn request(&mut self) {
        let beside = self.first_of_step.or(self.surface.last()).unwrap_or_default();
        for message in self.player.request() {
            self.count_message(&message, beside);
        }
        self.count_matches();
    }

    fn call(&mut self, id: String, call: ToolCall) {
        if call.is_nested {
            // Its script has run, so the model would have repeated that had it been held.
            let is_held_script =
                |(call, verdict): &(ToolCall, CallVerdict)| !call.is_nested && verdict.outcome == Treatment::Held;
            let script = self.open_calls.iter().find(|(_, open)| is_held_script(open)).map(|(id, _)| id.clone());
            if let Some((script_id, (script, _))) = script.and_then(|id| self.open_calls.remove_entry(&id)) {
                let verdict = self.repeat(&script);
                self.open_calls.insert(script_id, (script, verdict));
            }
        }
        let verdict = self.player.call(&call);
        self.count_stop(&verdict, true);
        if let Some(tally) = self.tally() {
            tally.calls += 1;
        }
        self.note(Happening {
            seq: verdict.seq,
            call: Some(describe(&verdict)),
            is_script: call.tool == dsh::RUN_CODE,
            counted: verdict.rules.clone(),
        });
        self.open_calls.insert(id, (call, verdict));
    }

    fn give_result(&mut self, id: &str, is_error: bool, text: String) {
        let Some((call, mut verdict)) = self.open_calls.remove(id) else { return };
        if let Some(refusal) = Refusal::parse(&text).filter(|_| is_error) {
            // The plugin stopped it at the time. Of what it said then, only the user's answer is still true.
            let is_answer = matches!(refusal.outcome, history::Outcome::Declined | history::Outcome::NeedsConsent);
            let text = if is_answer && verdict.outcome == Treatment::Asked { text } else { String::new() };
            self.player.give_result(&verdict, true, text);
            return;
        }
        if verdict.outcome == Treatment::Held {
            self.player.give_result(&verdict, true, String::new());
            verdict = self.repeat(&call);
        }
        let seq = self.player.give_result(&verdict, is_error, text);
        self.note(Happening::other(seq));
    }

    /// The log shows that a call ran which today's rules hold. The model would read the rule and make it again.
    fn repeat(&mut self, call: &ToolCall) -> CallVerdict {
        self.request();
        let verdict = self.player.call(call);
        self.count_stop(&verdict, false);
        verdict
    }

    /// Has absolute paths in a log from elsewhere lead into this project.
    fn relocate(&self, arguments: String) -> String {
        let Some(folder) = &self.stand_in else { return arguments };
        let in_json = |text: &str| serde_json::Value::from(text).to_string().trim_matches('"').to_owned();
        arguments.replace(&in_json(&self.header.cwd), &in_json(folder))
    }

    /// `None` while events are not counted.
    fn tally(&mut self) -> Option<&mut Tally> {
        self.is_counted.then(|| self.tally.get_or_insert_default())
    }

    fn note(&mut self, happening: Happening) {
        if self.tally().is_some() {
            self.unexamined.push(happening);
        }
    }

    fn count_message(&mut self, message: &SentMessage, beside: LogSeq) {
        self.surface.add_ours(message.seq, beside);
        let Some(tally) = self.tally() else { return };
        for block in reminder::parse(&message.text) {
            if super::is_rule(Origin::of_sent(block.authority, &block.id)) && block.id != LEFT_OUT_ID {
                tally.rule(&block.id).chars += block.text.chars().count();
            }
        }
    }

    /// A repeat of a call is no new match.
    fn count_stop(&mut self, verdict: &CallVerdict, is_new_match: bool) {
        for id in &verdict.rules {
            let sample = self.sample(describe(verdict), verdict.outcome);
            let Some(tally) = self.tally() else { return };
            let rule = tally.rule(id);
            rule.matched += usize::from(is_new_match);
            rule.count(verdict.outcome);
            rule.chars += verdict.refusal.as_ref().map_or(0, |refusal| refusal.chars().count());
            rule.offer_sample(sample);
        }
    }

    fn count_matches(&mut self) {
        for mut happening in std::mem::take(&mut self.unexamined) {
            for (id, evidence) in self.player.matches_at(happening.seq) {
                // What a script's text suggests is counted when the script makes that call.
                let is_guess = happening.is_script && evidence.kind != EvidenceKind::Tool;
                if is_guess || happening.counted.contains(&id) {
                    continue;
                }
                let sample = self.sample(happening.call.clone().unwrap_or(evidence.text), Treatment::Runs);
                let rule = self.tally.get_or_insert_default().rule(&id);
                rule.matched += 1;
                rule.offer_sample(sample);
                happening.counted.push(id);
            }
        }
    }

    fn sample(&self, text: String, outcome: Treatment) -> Sample {
        let text = excerpt(&text, MAX_SAMPLE_CHARS);
        Sample { conversation: self.header.id.clone(), turn: self.player.turn(), text, outcome }
    }
}

impl Happening {
    /// One that is no call.
    fn other(seq: Seq) -> Self {
        Self { seq, call: None, is_script: false, counted: Vec::new() }
    }
}

fn describe(CallVerdict { tool, target, .. }: &CallVerdict) -> String {
    format!("{tool} {target}")
}
