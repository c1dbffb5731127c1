//! Tests a rule against its `shouldMatch` and `shouldNotMatch`.
//!
//! Each example is played in a conversation of its own that has only this rule. No disk is asked, so an example gives
//! the same result on every machine: no wildcard is expanded, and the current branch is one that the rule is for.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use crate::core::conditions::{Condition, Filters};
use crate::core::config::{Config, Homes, InForce};
use crate::core::history::{Fact, Seq};
use crate::core::item::{Action, Audience, Item, ItemSet, Origin, Status, Trigger};
use crate::core::locations::Locations;
use crate::core::note::Note;
use crate::core::paths;
use crate::core::pipeline::Pipeline;
use crate::core::problem::{KeyPart, Problem};
use crate::core::text::excerpt;

const MAX_QUOTED_CHARS: usize = 120;
/// Where a prompt's examples are played. Those of a rule file are played in the folder that its globs start at.
const FOLDER: &str = "/project";
const HOME: &str = "/home";

/// The user's settings have no say in whether a rule's conditions match.
static DEFAULTS: LazyLock<InForce> =
    LazyLock::new(|| InForce::new(Config::new(Homes { user: HOME.into(), dsh: HOME.into() })));

causes! {
    ExampleMissed { example: String, tried_as: Note } => {
        let Note { en, zh } = tried_as;
        note!(
            "`{example}` should match, but does not as {en}. Widen the conditions, or correct the example.",
            "`{example}` 应当匹配，但作为{zh}并不匹配。请放宽条件，或改正示例。"
        )
    },
    ExampleMatched { example: String, tried_as: Note } => {
        let Note { en, zh } = tried_as;
        note!(
            "`{example}` should not match, but does as {en}. Narrow the conditions, or correct the example.",
            "`{example}` 不应匹配，但作为{zh}匹配了。请收窄条件，或改正示例。"
        )
    },
    ExamplesWithoutCondition => note!(
        "Its examples test nothing, since no condition decides when it applies. Add one, or remove them.",
        "没有条件决定它何时生效，因此示例不起作用。请添加条件，或删除示例。"
    ),
}

/// A problem for each wrong example of `item`, at the key `shouldMatch[0]` or the like.
pub fn problems(item: &Item) -> Vec<Problem> {
    let lists = [
        ("shouldMatch", true, &item.examples.should_match),
        ("shouldNotMatch", false, &item.examples.should_not_match),
    ];
    let Some((first_key, ..)) = lists.iter().find(|(.., examples)| !examples.is_empty()) else { return Vec::new() };
    if item.conditions.is_empty() || item.trigger == Trigger::Manual {
        return vec![item.problem(first_key, Cause::ExamplesWithoutCondition)];
    }

    let rule = Rule::new(item);
    let mut problems = Vec::new();
    for (name, should_match, examples) in lists {
        for (index, example) in examples.iter().enumerate() {
            if let Some(cause) = rule.test(example, should_match) {
                let mut problem = item.problem(name, cause);
                problem.key.0.push(KeyPart::Index(index));
                problems.push(problem);
            }
        }
    }
    problems
}

/// The same for prompts that have not been saved, at keys such as `prompts[2].shouldMatch[0]`. A prompt that the
/// settings would refuse has none.
pub fn problems_of_drafts(in_force: &InForce, prompts: Vec<Value>) -> Vec<Problem> {
    let mut found = Vec::new();
    for (index, written) in prompts.into_iter().enumerate() {
        let has_examples = ["shouldMatch", "shouldNotMatch"].iter().any(|key| written[key].get(0).is_some());
        if !has_examples {
            continue;
        }
        let (config, _) = in_force.draft(&json!({ "prompts": [written] }));
        for mut problem in config.prompts.iter().flat_map(|prompt| problems(&prompt.to_item("settings".into(), None))) {
            problem.key.0.splice(..0, [KeyPart::Name("prompts".into()), KeyPart::Index(index)]);
            found.push(problem);
        }
    }
    found
}

/// Whether `text` is a command line rather than a path. `./my notes.md` is a path.
pub fn looks_like_command(text: &str) -> bool {
    let Some((first_word, rest)) = text.trim().split_once(char::is_whitespace) else { return false };
    let has_flag = rest.split_whitespace().any(|word| word.len() > 1 && word.starts_with('-'));
    has_flag || !first_word.contains(['/', '\\'])
}

/// What an example may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Message,
    Command,
    ChangedFile,
    ShownFile,
    Tool,
    WrittenText,
    Result,
}

impl Reading {
    /// The one that `condition` could match.
    fn for_condition(condition: &Condition, example: &str) -> Self {
        match condition {
            Condition::Keyword(_) => Self::Message,
            Condition::Command(_) => Self::Command,
            Condition::Paths(_) | Condition::Reads(_) if looks_like_command(example) => Self::Command,
            Condition::Paths(_) => Self::ChangedFile,
            Condition::Reads(_) => Self::ShownFile,
            Condition::Tool(_) => Self::Tool,
            Condition::Writes(_) => Self::WrittenText,
            Condition::Result(_) => Self::Result,
        }
    }

    fn name(self) -> Note {
        match self {
            Self::Message => note!("a message", "消息"),
            Self::Command => note!("a command", "命令"),
            Self::ChangedFile => note!("a file that is changed", "被修改的文件"),
            Self::ShownFile => note!("a file that is read", "被读取的文件"),
            Self::Tool => note!("a tool's name", "工具名"),
            Self::WrittenText => note!("written text", "写入的文本"),
            Self::Result => note!("a tool's result", "工具结果"),
        }
    }

    /// What would happen in a conversation. The example is in the last.
    fn facts(self, example: &str) -> Vec<Fact> {
        static CMDLET: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(^|[;|]\s*)[A-Z][a-z]+-[A-Z][a-z]").expect("the pattern is valid"));
        let call = |tool: &str, arguments: Value| Fact::Called { tool: tool.into(), arguments: arguments.to_string() };
        match self {
            Self::Message => vec![Fact::Said(example.into())],
            Self::Command if CMDLET.is_match(example) => vec![call("pwsh", json!({ "command": example }))],
            Self::Command => vec![call("bash", json!({ "command": example }))],
            Self::ChangedFile => vec![call("write", json!({ "file_path": example }))],
            Self::ShownFile => vec![call("read", json!({ "file_path": example }))],
            Self::Tool => vec![call(example, json!({}))],
            Self::WrittenText => vec![call("write", json!({ "file_path": "file", "content": example }))],
            Self::Result => {
                let result = Fact::Returned { call: 1, is_error: false, text: example.into(), tail: String::new() };
                vec![call("bash", json!({})), result]
            }
        }
    }
}

/// A rule without what keeps it from some conversations, for its examples are about its conditions.
struct Rule {
    set: Arc<ItemSet>,
    folder: String,
    /// The folder is on a branch that the rule is for.
    locations: Arc<Locations>,
}

impl Rule {
    fn new(written: &Item) -> Self {
        let mut item = written.with_text("A rule.");
        item.status = Status::Offered;
        item.audience = Audience::Both;
        item.filters = item.filters.only_branches();
        let mut folder = item.folder.clone();
        for condition in &mut item.conditions.0 {
            match condition {
                Condition::Paths(globs) | Condition::Reads(globs) => folder = folder.or(globs.base.clone()),
                // An example of written text names no file.
                Condition::Writes(written) => written.within.globs.clear(),
                _ => {}
            }
        }
        let folder = folder.unwrap_or_else(|| FOLDER.into());
        let branches = [(paths::key(&folder).into_owned(), any_branch_of(&item.filters))].into();
        Self {
            set: ItemSet::new(vec![item], Vec::new()),
            folder,
            locations: Arc::new(Locations { branches, ..Locations::default() }),
        }
    }

    fn item(&self) -> &Item {
        &self.set.items()[0]
    }

    /// What is wrong, if anything.
    fn test(&self, example: &str, should_match: bool) -> Option<Cause> {
        let mut readings = Vec::new();
        for reading in self.item().conditions.0.iter().map(|condition| Reading::for_condition(condition, example)) {
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        let matching = readings.iter().find(|&&reading| self.matches(reading, example));
        let example = excerpt(example, MAX_QUOTED_CHARS);
        match (matching, should_match) {
            (Some(reading), false) => Some(Cause::ExampleMatched { example, tried_as: reading.name() }),
            (None, true) => {
                let tried_as = readings.into_iter().map(Reading::name).reduce(Note::or)?;
                Some(Cause::ExampleMissed { example, tried_as })
            }
            _ => None,
        }
    }

    fn matches(&self, reading: Reading, example: &str) -> bool {
        let mut conversation = Pipeline::new(false, self.folder.clone(), HOME.into());
        conversation.offer(Origin::File, self.set.clone());
        conversation.history_mut().locate(self.locations.clone());
        let facts = reading.facts(example);
        let last = facts.len() as Seq;
        for (seq, fact) in (1..).zip(facts) {
            conversation.record(seq, fact);
        }
        let matched = conversation.matched_at(&DEFAULTS, last);
        // Reading a protected file brings its rule's text, but nobody would call that a match for a block.
        let must_stop_it = reading == Reading::Command && self.stops_calls();
        matched.iter().any(|found| !must_stop_it || found.action > Action::Remind)
    }

    fn stops_calls(&self) -> bool {
        self.item().action > Some(Action::Remind) && self.item().trigger.can_govern()
    }
}

/// The name of a branch that `filters` let through.
fn any_branch_of(filters: &Filters) -> Option<String> {
    // A glob such as `release/*` matches its own text, and a list may hold only exceptions.
    let names = filters.branches().iter().map(String::as_str).chain(["main", "topic"]);
    names.filter(|name| !name.starts_with('!')).find(|name| filters.has_branch(name)).map(String::from)
}
