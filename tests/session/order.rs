//! What a session asks for before each question.

use dsh_prompter::core::session::{Event, Need, Question};
use serde_json::json;

use crate::chat::{Chat, NOTHING};

/// Meets the needs of `question`, and names them.
fn needs(chat: &mut Chat, question: Question) -> Vec<&'static str> {
    let Chat { session, engine, assembly, disk, .. } = chat;
    let mut stage = None;
    let mut names = Vec::new();
    while let Some(need) = session.next_need(engine, question, stage) {
        stage = Some(need.stage());
        names.push(match need {
            Need::Preparation => {
                session.prepare(engine);
                "preparation"
            }
            Need::CompletePrompt => {
                session.observe(Event::Preset { id: None, complete: None });
                "complete prompt"
            }
            Need::Assembly => {
                session.shape(engine, assembly.clone());
                "assembly"
            }
            Need::Scan(scan) => {
                session.accept(scan.run(disk));
                "scan"
            }
            Need::Lineage => "lineage",
            Need::Texts => "texts",
        });
    }
    names
}

#[test]
fn a_session_asks_only_for_what_has_changed() {
    let mut chat = Chat::new(json!({}));
    assert_eq!(needs(&mut chat, Question::Assembly), ["preparation", "complete prompt", "assembly", "texts"]);
    assert_eq!(needs(&mut chat, Question::Request), ["scan"]);
    assert_eq!(needs(&mut chat, Question::Assembly), NOTHING);
    assert_eq!(needs(&mut chat, Question::Request), NOTHING);

    chat.set_section("team:style", "Use tabs.");
    assert!(!chat.session.is_prepared(&chat.engine));
    assert_eq!(needs(&mut chat, Question::Stop), NOTHING);
    assert_eq!(needs(&mut chat, Question::Request), ["complete prompt", "assembly"]);

    chat.set_settings(json!({ "prompts": [{ "text": "Start the database.", "results": ["ECONNREFUSED"] }] }));
    assert_eq!(needs(&mut chat, Question::Request), ["assembly", "scan", "texts"]);
}

#[test]
fn a_session_that_begins_in_the_middle_of_a_step_is_shaped_before_it_judges_a_call() {
    let mut chat = Chat::new(json!({}));
    chat.say("Hello");
    chat.restart();
    assert_eq!(needs(&mut chat, Question::Call(None)), ["complete prompt", "assembly", "texts"]);
}

#[test]
fn a_report_changes_no_request() {
    let play = |between: fn(&Chat)| {
        let mut chat = Chat::new(json!({})).with_files(&[("AGENTS.md", "At the root."), ("db/AGENTS.md", "In db.")]);
        between(&chat);
        chat.say("Hello");
        chat.read("db/schema.sql");
        between(&chat);
        chat.step().messages
    };
    let quiet = play(|_| {});
    assert_eq!(quiet.iter().filter(|message| message.contains("In db.")).count(), 1);
    assert_eq!(play(|chat| assert!(!chat.report().items.is_empty())), quiet);
}

#[test]
fn a_held_write_runs_once_the_model_has_the_rule_and_a_restart_or_a_compaction_loses_nothing() {
    let mut chat = Chat::new(json!({})).with_files(&[("db/AGENTS.md", "Never edit a shipped migration.")]);
    chat.say("Add a column");
    assert!(chat.edit("db/1.sql", "alter").is_some_and(|result| result.starts_with("Held")));
    assert_eq!(chat.step().count("Never edit a shipped migration."), 1);
    chat.restart();
    assert_eq!(chat.edit("db/1.sql", "alter"), None);
    assert_eq!(chat.step().sent(), NOTHING);
    chat.compact();
    assert_eq!(chat.step().count("Never edit a shipped migration."), 1);
}

#[test]
fn the_step_after_a_call_is_planned_only_if_the_call_or_the_distance_can_bring_something() {
    let mut chat = Chat::new(json!({ "prompts": [{ "id": "tabs", "text": "Use tabs.", "trigger": "always" }] }));
    let must_plan_after = |chat: &mut Chat, tokens, tool, arguments| {
        chat.measure(tokens);
        chat.call(tool, arguments);
        chat.session.must_plan_after_call(&chat.engine)
    };
    chat.say("Hello");
    assert!(!must_plan_after(&mut chat, 1000, "job_list", json!({})));
    chat.step();
    assert!(must_plan_after(&mut chat, 2000, "ops_view", json!({ "path": "db/schema.sql" })));
    chat.step();
    assert!(!must_plan_after(&mut chat, 50_999, "job_list", json!({})));
    assert_eq!(chat.step().sent(), NOTHING);
    assert!(must_plan_after(&mut chat, 51_000, "job_list", json!({})));
    assert_eq!(chat.step().sent(), ["+prompt:tabs"]);
}
