//! `beforeStop`.

use dsh_prompter::core::session::Event;
use serde_json::{Value, json};

use super::{rule, working_under};
use crate::chat::{Chat, NOTHING};

fn check(mut fields: Value) -> Value {
    fields["trigger"] = "beforeStop".into();
    rule("check", fields)
}

/// The model gives its last reply. Returns whether a check follows.
fn is_checked(chat: &mut Chat) -> bool {
    chat.step();
    chat.stop().is_some()
}

fn lint(chat: &mut Chat, result: &str) {
    chat.step();
    chat.call_returning("bash", json!({ "command": "npm run lint" }), result);
}

#[test]
fn paths_are_files_that_a_call_has_changed() {
    let guard = rule("guard", json!({ "paths": "src/gen/", "action": "block" }));
    for (command, expected) in [
        ("cat src/a.ts", false),
        ("echo a > docs/a.md", false),
        ("echo a > src/gen/a.ts", false),
        ("echo a > src/a.ts", true),
        ("rm src/a.ts", true),
        ("sed -i s/a/b/ */a.ts", true),
    ] {
        let mut chat = working_under(&[check(json!({ "paths": "src/**/*.ts" })), guard.clone()]);
        chat.write("src/a.ts", "a");
        chat.bash(command);
        assert_eq!(is_checked(&mut chat), expected, "{command}");
        assert!(chat.stop().is_none(), "it comes once");
    }
}

#[test]
fn a_model_that_has_run_the_command_since_its_last_change_is_not_checked() {
    let mut chat = working_under(&[check(json!({ "paths": "src/", "unlessRan": "npm run lint" }))]);
    assert_eq!(chat.request.sent(), NOTHING);
    chat.edit("src/a.ts", "a");
    assert_eq!(chat.step().count("(Before you finish a turn)\n[check]"), 1);
    lint(&mut chat, "All clean.");
    chat.edit("README.md", "a");
    assert!(!is_checked(&mut chat));

    chat.say("more");
    lint(&mut chat, "All clean.");
    chat.edit("src/b.ts", "b");
    assert_eq!(chat.step().count("[check]"), 1, "the text is paid for once");
    assert!(is_checked(&mut chat), "the change came after the lint");
}

#[test]
fn a_command_that_failed_or_still_runs_does_not_count() {
    for result in [
        "2 errors\n[exit code: 1]",
        "[timed out after 120000ms]",
        "[killed by signal: SIGKILL]",
        "started background job bash-1",
    ] {
        let mut chat = working_under(&[check(json!({ "unlessRan": "npm run lint" }))]);
        assert!(!is_checked(&mut chat), "nothing has changed");
        chat.say("more");
        chat.edit("a.ts", "a");
        lint(&mut chat, result);
        chat.restart();
        assert!(is_checked(&mut chat), "{result}");
    }
}

#[test]
fn a_check_that_did_not_come_is_due_in_the_turn_that_a_report_starts_and_only_once() {
    for fields in [json!({}), json!({ "paths": "src/" })] {
        let mut chat = working_under(&[check(fields)]);
        chat.edit("src/a.ts", "a");
        chat.step();
        let checks = [(); 2].map(|()| {
            let seq = chat.next_seq();
            chat.record(Event::TurnStarted(seq));
            is_checked(&mut chat)
        });
        assert_eq!(checks, [true, false]);
    }
}

#[test]
fn a_check_that_waits_for_a_subagent_outlasts_the_users_next_words_unless_it_is_excused() {
    for is_linted in [false, true] {
        let mut chat = working_under(&[check(json!({ "paths": "src/", "unlessRan": "npm run lint" }))]);
        chat.edit("src/a.ts", "a");
        for question in ["How is it going?", "And now?"] {
            chat.step();
            chat.session.postpone_checks(&chat.engine);
            chat.say(question);
        }
        if is_linted {
            lint(&mut chat, "All clean.");
        }
        assert_eq!(is_checked(&mut chat), !is_linted);
        chat.say("Thanks. What is next?");
        assert!(!is_checked(&mut chat));
    }
}

#[test]
fn a_change_between_two_reports_is_checked_after_the_second() {
    let mut chat = working_under(&[check(json!({ "paths": "src/" }))]);
    let report = |chat: &mut Chat| {
        let seq = chat.next_seq();
        chat.record(Event::TurnStarted(seq));
        chat.step();
    };
    chat.edit("src/a.ts", "a");
    assert!(is_checked(&mut chat));
    report(&mut chat);
    chat.edit("src/b.ts", "b");
    chat.step();
    chat.session.postpone_checks(&chat.engine);
    report(&mut chat);
    assert!(is_checked(&mut chat));
    assert!(chat.stop().is_none());
}

#[test]
fn unless_ran_without_a_check_is_a_problem() {
    let chat = working_under(&[rule("lint", json!({ "unlessRan": "npm run lint" }))]);
    assert!(matches!(&chat.problems()[..], [problem] if problem.contains("needs the trigger beforeStop")));
}
