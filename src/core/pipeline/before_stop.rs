//! The prompts that wait for the model to finish.

use super::reminder::{self, Preface};
use super::select::Choice;
use super::{MAX_TITLE_CHARS, Outgoing, Pipeline, difference};
use crate::core::config::InForce;
use crate::core::item::Trigger;
use crate::core::text::excerpt;

impl Pipeline {
    /// The message that gives the turn one more request, if any is due.
    pub fn before_stop(&mut self, in_force: &InForce) -> Option<Outgoing> {
        self.catch_up(in_force, &[]);
        let choices = self.due_checks(in_force);
        let message = (!choices.is_empty()).then(|| check_message(&choices));
        self.postponed_checks.clear();
        message
    }

    /// In place of [`Self::before_stop`] while a subagent is still at work. What is due now stays due, even if the user
    /// starts the next turn before the subagent's report does.
    pub fn postpone_checks(&mut self, in_force: &InForce) {
        self.catch_up(in_force, &[]);
        self.postponed_checks = self.due_checks(in_force).iter().map(|choice| choice.item.id.clone()).collect();
    }

    fn due_checks(&self, in_force: &InForce) -> Vec<Choice<'_>> {
        // A turn that a tool has ended has handed in its result.
        if !self.history.latest_calls().is_empty() {
            return Vec::new();
        }
        let mut choices = self.choose(in_force.config(), self.history.turn().ending());
        choices.retain(|choice| {
            choice.item.trigger == Trigger::BeforeStop && choice.text_to_send().is_some() && !self.has_checked(choice)
        });
        choices
    }

    /// Whether the check has been sent for this work, be it that a compaction has removed it since.
    fn has_checked(&self, Choice { origin, item, matched, .. }: &Choice) -> bool {
        let Some(check) = self.last_sent().notices.get(origin.authority(), &item.id) else { return false };
        let turn = self.history.turn();
        match matched {
            _ if self.postponed_checks.contains(&item.id) => false,
            // A turn that the user did not start is checked for what it has matched itself.
            Some(matched) if *matched > turn.started => check.seq > turn.started,
            _ => check.seq > self.history.user_turn().unwrap_or(turn).started,
        }
    }
}

fn check_message(choices: &[Choice]) -> Outgoing {
    let blocks: Vec<_> = difference::occurrences(choices).map(|(_, block)| block).collect();
    let mut authorities: Vec<_> = blocks.iter().map(|block| block.authority).collect();
    authorities.dedup();
    let titles: Vec<_> = choices.iter().map(|choice| choice.item.label()).collect();
    Outgoing {
        text: reminder::render(Preface::BeforeStop, &authorities, &blocks),
        title: Some(excerpt(&titles.join(", "), MAX_TITLE_CHARS)),
    }
}
