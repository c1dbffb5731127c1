//! Why an item is or is not sent, in words.

use std::collections::HashSet;

use super::row::{Shortfall, State};
use crate::core::conditions::{Condition, Conditions, Filter, Matcher};
use crate::core::item::{Action, Audience, Item, Origin, Status, Trigger};
use crate::core::note::Note;
use crate::core::paths;
use crate::core::pipeline::select::{Choice, Verdict};
use crate::core::pipeline::{Cause, Pipeline};

/// The id of a described rule's whole text ends so. The line that stands for it has the id without this.
const WHOLE_TEXT_SUFFIX: &str = "#full";

/// What the budget keeps back of the item. Any other problem with it is its source's to report.
pub fn over_budget(choice: &Choice) -> Option<Cause> {
    Shortfall::of(choice).map(|Shortfall { sent_bytes, whole_bytes, .. }| match choice.verdict {
        Verdict::LeftOut if choice.matched.is_some() => Cause::LeftOutUntilMatched { whole_bytes },
        Verdict::LeftOut => Cause::LeftOut { whole_bytes },
        _ => Cause::Cut { sent_bytes, whole_bytes },
    })
}

/// What a reason needs to know of the conversation besides its own item.
pub struct Reasons<'a> {
    workspace: &'a str,
    /// The ids of the items that only point to a described rule.
    pointers: HashSet<&'a str>,
    /// The ids of the items that have a problem.
    flawed: HashSet<&'a str>,
}

impl<'a> Reasons<'a> {
    pub fn new(pipeline: &'a Pipeline, choices: &'a [Choice]) -> Self {
        Self {
            workspace: pipeline.history().workspace(),
            pointers: choices.iter().filter_map(|choice| choice.item.id.strip_suffix(WHOLE_TEXT_SUFFIX)).collect(),
            flawed: pipeline.problems().map(|problem| problem.subject.as_str()).collect(),
        }
    }

    /// `is_visible` says whether the model can see the item's text now.
    pub fn explain(&self, choice: &Choice, is_visible: bool) -> (State, Note) {
        let Choice { item, verdict, .. } = choice;
        if let Some(cause) = over_budget(choice) {
            return (State::Cut, cause.note());
        }
        let unless_visible = |state| if is_visible { State::InContext } else { state };
        let withheld = |reason| (State::Withheld, reason);
        match (&item.status, verdict) {
            (Status::Failed(reason), _) => (State::Failed, reason.clone()),
            (Status::Cut(reason), Verdict::Wanted) => (State::Cut, reason.clone()),
            (Status::InSystemPrompt(reason), _) => (State::InContext, reason.clone()),
            (Status::SentByHost, _) => {
                (State::InContext, note!("The host's built-in loader sent it.", "由宿主内置的加载器发送。"))
            }
            (Status::Withheld(reason), _) => withheld(reason.clone()),
            (Status::Kept(reason), _) => (unless_visible(State::Withheld), reason.clone()),
            _ if choice.is_repeated => (
                State::InContext,
                note!("It lies far back, so the next request says it again.", "距今已远，下次请求将再次发送。"),
            ),
            (_, Verdict::Lapsed) => {
                let Note { en, zh } = self.describe(item);
                let reason = note!(
                    "It was unused for a whole compaction, and waits again for {en}.",
                    "整个压缩周期内未被用到，现在重新等待{zh}。"
                );
                (State::Waiting, reason)
            }
            (_, Verdict::Wanted) => (unless_visible(State::Pending), self.standing(choice)),
            (_, Verdict::Due) => (unless_visible(State::Pending), self.occasion(item)),
            (_, Verdict::NotDue) => (unless_visible(State::Waiting), self.occasion(item)),
            (_, Verdict::Unmatched) if item.trigger == Trigger::Manual => (State::Waiting, waiting_for_call(item)),
            (_, Verdict::Unmatched) if self.cannot_fire(item) => {
                withheld(note!("It cannot fire: none of its conditions is valid.", "无法生效：没有一个条件是有效的。"))
            }
            (_, Verdict::Unmatched) => (unless_visible(State::Waiting), self.waiting(item, is_visible)),
            (_, Verdict::Filtered(Filter::Models)) => withheld(note!("It is for other models.", "仅用于其他模型。")),
            (_, Verdict::Filtered(Filter::Workspaces)) => {
                withheld(note!("It is for other workspaces.", "仅用于其他工作区。"))
            }
            (_, Verdict::Filtered(Filter::Branches)) => {
                withheld(note!("It is for other branches.", "仅用于其他分支。"))
            }
            (_, Verdict::OtherAudience) if item.audience == Audience::Main => {
                withheld(note!("It is for the main agent only.", "仅发给主代理。"))
            }
            (_, Verdict::OtherAudience) => withheld(note!("It is for subagents only.", "仅发给子代理。")),
            (_, Verdict::Disabled) => withheld(note!("The plugin is switched off.", "插件已关闭。")),
            (_, Verdict::Empty | Verdict::Unknown | Verdict::NotOffered | Verdict::Cut(_) | Verdict::LeftOut) => {
                withheld(note!("It has no text.", "没有内容。"))
            }
        }
    }

    fn standing(&self, Choice { origin, item, evidence, .. }: &Choice) -> Note {
        if self.pointers.contains(item.id.as_str()) {
            return note!(
                "This is only a pointer. The model reads the rule when its description fits.",
                "这只是一条索引，模型会在描述相符时读取该规则。"
            );
        }
        if !item.unless_ran.is_empty() {
            let commands = item.unless_ran.join(", ");
            return note!(
                "It came with a change, and is a check before finishing unless {commands} has succeeded since.",
                "已随修改发送；若此后 {commands} 未成功运行，结束前会再检查一次。"
            );
        }
        if let Some(Note { en, zh }) = evidence.map(|evidence| evidence.note()) {
            return note!("It stands since it matched {en}.", "已匹配{zh}，此后一直生效。");
        }
        match origin {
            Origin::Section => note!("Demoted from the system prompt.", "从系统提示词移出。"),
            Origin::Tool => note!("It is part of the tools on demand.", "属于按需加载的工具。"),
            Origin::Role => note!("It comes with this agent's role.", "随本代理的角色发送。"),
            Origin::Pin => note!("It is pinned.", "已置顶。"),
            Origin::File | Origin::Prompt => note!("It always applies.", "始终生效。"),
        }
    }

    fn occasion(&self, item: &Item) -> Note {
        let Note { en, zh } = match (item.trigger, item.every) {
            (Trigger::PostCompaction, _) => note!("after each compaction", "每次压缩后"),
            (Trigger::BeforeStop, 1) => note!("before the model ends a turn", "在模型结束本轮前"),
            (Trigger::BeforeStop, every) => {
                let Note { en, zh } = turns(every);
                note!("before the model ends {en}", "在模型结束{zh}前")
            }
            (_, 1) if item.waits() => note!("in a turn", "在本轮"),
            (_, 1) => note!("on each user turn", "每个用户轮次"),
            (_, every) => {
                let Note { en, zh } = turns(every);
                note!("in {en}", "在{zh}")
            }
        };
        if !item.waits() {
            return note!("Sent {en}.", "{zh}发送。");
        }
        let Note { en: conditions_en, zh: conditions_zh } = self.describe(item);
        note!("Sent {en}, if that matches {conditions_en}.", "匹配{conditions_zh}时，{zh}发送。")
    }

    fn waiting(&self, item: &Item, is_visible: bool) -> Note {
        let Note { en, zh } = self.describe(item);
        let action = item.action.filter(|_| item.trigger.can_govern() && item.conditions.watch_calls());
        match action {
            Some(Action::Block) => note!("It blocks a call that matches {en}.", "禁止匹配{zh}的调用。"),
            Some(Action::Ask) => note!("It asks you about a call that matches {en}.", "匹配{zh}的调用会先询问你。"),
            _ if item.trigger == Trigger::BeforeStop => self.occasion(item),
            _ if is_visible => note!("Sent earlier; it now waits for {en}.", "此前已发送，现在等待{zh}。"),
            _ => note!("It waits for {en}.", "等待{zh}。"),
        }
    }

    /// What the item matches: "a command (git push) on the branch main".
    fn describe(&self, item: &Item) -> Note {
        let Note { en, zh } = self.conditions_in_folder(item);
        match item.filters.branches().join(", ") {
            branches if branches.is_empty() => Note { en, zh },
            branches => note!("{en} on the branch {branches}", " {branches} 分支上的{zh}"),
        }
    }

    /// A rule in a subfolder matches only there, which its conditions do not show.
    fn conditions_in_folder(&self, Item { conditions, folder, .. }: &Item) -> Note {
        let base_of_globs = conditions.0.iter().find_map(|condition| match condition {
            Condition::Paths(globs) | Condition::Reads(globs) => globs.base.as_deref(),
            _ => None,
        });
        let base = folder.as_deref().or(base_of_globs);
        let subfolder = base.and_then(|base| paths::relative(self.workspace, base)).filter(|below| !below.is_empty());
        let Note { en, zh } = conditions.describe();
        match subfolder {
            Some(folder) if conditions.globs() == ["**"] => note!("a path under {folder}/", " {folder}/ 下的路径"),
            Some(folder) => note!("{en} under {folder}/", " {folder}/ 下的{zh}"),
            None => Note { en, zh },
        }
    }

    fn cannot_fire(&self, item: &Item) -> bool {
        self.flawed.contains(item.id.as_str()) && item.conditions.0.iter().all(is_invalid)
    }
}

/// Whether every pattern of the condition was refused.
fn is_invalid(condition: &Condition) -> bool {
    let (_, flaws) = Matcher::compile([&Conditions(vec![condition.clone()])]);
    let patterns = match condition {
        Condition::Paths(paths) | Condition::Reads(paths) => {
            paths.globs.iter().filter(|glob| !glob.starts_with('!')).count()
        }
        Condition::Writes(written) => written.patterns.len(),
        _ => 1,
    };
    !flaws.is_empty() && flaws.len() >= patterns
}

fn turns(every: u32) -> Note {
    let second = every + 1;
    let third = 2 * every + 1;
    note!("user turn 1, {second}, {third} and so on", "第 1、{second}、{third} 等用户轮次")
}

fn waiting_for_call(item: &Item) -> Note {
    if item.id.ends_with(WHOLE_TEXT_SUFFIX) {
        return note!(
            "It waits for the model to read it, or for /rule {}.",
            "等待模型读取，或 /rule {}。",
            item.name()
        );
    }
    note!("It waits for /rule {}.", "等待 /rule {}。", item.name())
}
