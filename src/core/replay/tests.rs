//! Logs that are made up here, in the shapes that both hosts write. `__tests__/replay.test.mjs` replays real ones.

use serde_json::{Value, json};

use crate::core::cli::tests::Machine;

const RULES: [(&str, &str); 5] = [
    ("repo/.dsh/rules/make.md", "---\ncommands: [make]\n---\nUse -j."),
    ("repo/.dsh/rules/push.md", "---\ncommands: [git push]\naction: block\n---\nOnly CI pushes."),
    ("repo/.dsh/rules/commit.md", "---\ncommands: [git commit]\naction: ask\n---\nAsk."),
    ("repo/.dsh/rules/down.md", "---\nresults: [ECONNREFUSED]\n---\nStart the database."),
    ("repo/db/AGENTS.md", "Never edit a migration."),
];

/// A log in the newest format.
#[derive(Clone)]
struct Log {
    header: Value,
    events: Vec<Value>,
    time: i64,
}

impl Log {
    fn new(machine: &Machine, id: &str) -> Self {
        let header = json!({ "type": "session", "version": 4, "id": id, "cwd": format!("{}/repo", machine.top) });
        Self { header, events: Vec::new(), time: chrono::Utc::now().timestamp_millis() }
    }

    fn event(mut self, kind: &str, data: Value, placement: Value) -> Self {
        let mut event = json!({ "type": kind, "seq": self.events.len(), "time": self.time, "data": data });
        if !placement.is_null() {
            event["surfaceOp"] = placement;
        }
        self.events.push(event);
        self
    }

    fn say(self, text: &str) -> Self {
        let message = json!({ "content": [{ "type": "text", "text": text }], "source": { "kind": "user" } });
        let started = self.event("turn/start", json!({}), Value::Null).event("step/start", json!({}), Value::Null);
        started.event("user/message", message, "append".into())
    }

    fn reply(self, block: &str) -> Self {
        self.event("assistant/message", json!({ "message": { "content": [{ "type": block }] } }), "append".into())
    }

    fn call(self, tool: &str, arguments: Value, result: &str) -> Self {
        let call = json!({ "callId": "c", "name": tool, "arguments": arguments.to_string() });
        let content = json!([{ "type": "text", "text": result }]);
        let message = json!({ "toolCallId": "c", "content": content, "isError": result.starts_with("Error: ") });
        let called = self.reply("tool-call").event("tool/call", call, Value::Null);
        let returned = called.event("tool/result", json!({ "message": message }), "append".into());
        returned.event("step/start", json!({}), Value::Null)
    }

    fn bash(self, command: &str) -> Self {
        self.call("bash", json!({ "command": command }), "")
    }

    /// Summarises every message so far.
    fn compact(self) -> Self {
        let visible: Vec<_> = self.events.iter().filter(|event| event["surfaceOp"] == "append").collect();
        let placement =
            json!({ "op": "replace", "startSeq": visible[0]["seq"], "endSeq": visible.last().unwrap()["seq"] });
        self.event("user/message", json!({ "content": [], "source": { "kind": "compact-checkpoint" } }), placement)
    }

    /// A reply after which the conversation has this many tokens.
    fn grow_to(self, tokens: u32) -> Self {
        let reply = json!({ "message": { "content": [] }, "usage": { "inputTokens": tokens } });
        self.event("assistant/message", reply, "append".into())
    }

    /// Takes back the latest event, which is a message.
    fn rewind(self) -> Self {
        let last = self.events.len() - 1;
        let placement = json!({ "op": "replace", "startSeq": last, "endSeq": last });
        self.event("user/message", json!({ "content": [], "source": { "kind": "plugin:rewind" } }), placement)
    }

    fn fork(mut self, id: &str) -> Self {
        self.header["id"] = id.into();
        self.header["isSeeded"] = true.into();
        self.event("session/end-seed", json!({ "inherited": true }), Value::Null)
    }

    fn text(&self) -> String {
        [&self.header].into_iter().chain(&self.events).map(|line| format!("{line}\n")).collect()
    }

    /// A frame for each line, as the host appends them.
    fn compressed(&self) -> Vec<u8> {
        self.text().split_inclusive('\n').flat_map(|line| zstd::encode_all(line.as_bytes(), 1).unwrap()).collect()
    }

    fn store(&self, machine: &Machine) {
        store(machine, self.header["id"].as_str().unwrap(), self.compressed());
    }
}

fn store(machine: &Machine, id: &str, bytes: impl AsRef<[u8]>) {
    machine.write(&format!("home/.dsh/sessions/--repo--/{id}/session.v4.jsonl.zstd"), bytes);
}

/// How often the rule matched, held, asked and blocked.
fn counts(replay: &Value, id_end: &str) -> Value {
    let rules = replay["rules"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["id"].as_str().unwrap().ends_with(id_end)).unwrap();
    json!([rule["matched"], rule["held"], rule["asked"], rule["blocked"]])
}

#[test]
fn a_rule_holds_again_once_it_lies_far_back_unless_that_was_rewound() {
    let machine = Machine::with(&RULES);
    let far = Log::new(&machine, "a").say("go").bash("make").grow_to(1000).grow_to(60_000);
    for (log, holds) in [(far.clone(), 2), (far.rewind(), 1)] {
        log.say("again").bash("make").store(&machine);
        assert_eq!(counts(&machine.json(&["replay"]), "make.md"), json!([2, holds, 0, 0]));
    }
}

#[test]
fn work_that_was_done_without_the_plugin_is_counted_by_todays_rules() {
    let machine = Machine::with(&RULES);
    let log = Log::new(&machine, "a").say("go").bash("make").bash("make test").bash("git commit -m a").bash("git push");
    log.call("bash", json!({ "command": "npm test" }), "connect ECONNREFUSED").reply("text").store(&machine);

    let replay = machine.json(&["replay"]);
    assert_eq!(json!([replay["conversations"], replay["calls"], replay["problems"]]), json!([1, 5, []]));
    assert_eq!(counts(&replay, "make.md"), json!([2, 1, 0, 0]));
    assert_eq!(counts(&replay, "commit.md"), json!([1, 0, 1, 0]));
    assert_eq!(counts(&replay, "push.md"), json!([1, 0, 0, 1]));
    assert_eq!(counts(&replay, "down.md"), json!([1, 0, 0, 0]));
    let text = machine.run(&["replay"]).stdout;
    assert!(
        text.starts_with("Replayed 1 conversation with 5 calls.\n\n.dsh/rules/push.md\n  matched 1, held 0,"),
        "{text}"
    );
    assert!(text.contains("    held: bash make\n    matched: bash make test\n"), "{text}");
    assert!(text.ends_with("Never matched:\n  db/AGENTS.md\n"), "{text}");
}

#[test]
fn what_the_plugin_said_at_the_time_does_not_count() {
    let machine = Machine::with(&RULES);
    let refusal = "Error: Blocked by \".dsh/rules/make.md\", not run. The rule says:\nECONNREFUSED";
    Log::new(&machine, "a").say("go").call("bash", json!({ "command": "ls" }), refusal).reply("text").store(&machine);
    let replay = machine.json(&["replay"]);
    assert_eq!([counts(&replay, "make.md"), counts(&replay, "down.md")], [json!([0, 0, 0, 0]), json!([0, 0, 0, 0])]);
}

#[test]
fn a_rule_is_paid_for_again_after_a_compaction() {
    let machine = Machine::with(&[("repo/AGENTS.md", "12345")]);
    let log = Log::new(&machine, "a").say("go").reply("text").say("more").reply("text");
    log.compact().say("again").reply("text").store(&machine);
    assert_eq!(machine.json(&["replay"])["rules"][0]["chars"], 10);
}

#[test]
fn forks_and_migrated_logs_are_counted_once_and_other_projects_not_at_all() {
    let machine = Machine::with(&RULES);
    let parent = Log::new(&machine, "parent").say("go").bash("make").bash("git push").reply("text");
    parent.store(&machine);
    machine.write("home/.dsh/sessions/--repo--/parent/session.jsonl.zstd", parent.compressed());
    let fork = parent.clone().fork("fork").say("more").bash("make").reply("text");
    fork.store(&machine);
    fork.fork("unused fork of the fork").store(&machine);
    let mut elsewhere = parent;
    elsewhere.header["id"] = "elsewhere".into();
    elsewhere.header["cwd"] = format!("{}/repo2", machine.top).into();
    elsewhere.store(&machine);

    let replay = machine.json(&["replay"]);
    assert_eq!(json!([replay["conversations"], replay["calls"]]), json!([2, 3]));
    // The fork has inherited the rule, so it is not held again.
    assert_eq!([counts(&replay, "make.md"), counts(&replay, "push.md")], [json!([2, 1, 0, 0]), json!([1, 0, 0, 1])]);
}

#[test]
fn days_leaves_out_the_older_part_of_a_conversation() {
    let machine = Machine::with(&RULES);
    let now = Log::new(&machine, "a").time;
    let old = Log { time: now - 3 * 86_400_000, ..Log::new(&machine, "a") }.say("go").bash("git push").reply("text");
    Log { time: now, ..old }.say("more").bash("git push").reply("text").store(&machine);
    let blocked = |days| counts(&machine.json(&["replay", "--days", days]), "push.md")[3].clone();
    assert_eq!([blocked("2"), blocked("4"), blocked("4294967295")], [1, 2, 2]);
}

#[test]
fn a_named_log_from_another_machine_is_played_in_this_project() {
    let machine = Machine::with(&RULES);
    let mut log = Log::new(&machine, "a");
    log.header["cwd"] = "/work/shop".into();
    let log = log.say("go").call("write", json!({ "file_path": "/work/shop/db/1.sql", "content": "x" }), "");
    machine.write("repo/theirs.jsonl", format!("\u{feff}{}", log.text().replace('\n', "\r\n")));
    assert_eq!(counts(&machine.json(&["replay", "theirs.jsonl"]), "db/AGENTS.md"), json!([1, 1, 0, 0]));
}

#[test]
fn a_broken_log_is_named_and_read_as_far_as_it_goes() {
    let machine = Machine::with(&RULES);
    let log = Log::new(&machine, "a").say("go").bash("git push").reply("text");
    let text = log.text().into_bytes();
    let frames = log.compressed();
    let mut newer = log.clone();
    newer.header["version"] = 5.into();
    let table: [(Vec<u8>, usize, &str); 7] = [
        (frames[..frames.len() - 9].into(), 1, "breaks off in line 9"),
        (text[..text.len() - 9].into(), 1, "breaks off in line 9"),
        ([&frames[..], &[0; 40]].concat(), 1, "Line 10 is damaged"),
        ([&text[..], b"{\"type\":\"tool/call\"}\n"].concat(), 1, "Line 10 is damaged"),
        (newer.compressed(), 0, "its format is 5"),
        (Vec::new(), 0, "does not start as a dsh conversation"),
        (b"{\"name\":\"x\"}\n".into(), 0, "does not start as a dsh conversation"),
    ];
    for (bytes, calls, cause) in table {
        store(&machine, "a", bytes);
        let replay = machine.json(&["replay"]);
        let problem = replay["problems"][0].as_str().unwrap();
        assert!(problem.contains("session.v4.jsonl.zstd: ") && problem.contains(cause), "{cause}: {problem}");
        assert_eq!(replay["calls"], calls, "{cause}");
    }
}

#[test]
fn half_a_surrogate_pair_costs_nothing() {
    let machine = Machine::with(&RULES);
    let log = Log::new(&machine, "a").say("HALF").call("bash", json!({ "command": "ls" }), "ECONNREFUSED HALF");
    store(&machine, "a", log.reply("text").text().replace("HALF", r"\ud83d"));
    let replay = machine.json(&["replay"]);
    assert_eq!((counts(&replay, "down.md"), &replay["problems"]), (json!([1, 0, 0, 0]), &json!([])));
}

#[test]
fn a_sample_cannot_steer_the_terminal() {
    let machine = Machine::with(&RULES);
    Log::new(&machine, "a").say("go").bash("git push \u{1b}[2J\u{9b}0m\u{202e}").store(&machine);
    for format in ["text", "json"] {
        let stdout = machine.run(&["replay", "--format", format]).stdout;
        assert!(stdout.contains("[2J") && !stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{stdout}");
    }
}

#[cfg(unix)]
#[test]
fn every_path_behind_a_link_is_matched_where_it_really_is() {
    let rule = ("repo/.dsh/rules/gen.md", "---\npaths: [gen/**]\naction: block\n---\nGenerated.");
    let machine = Machine::with(&[rule, ("repo/gen/a.ts", "")]);
    std::os::unix::fs::symlink("../gen", format!("{}/repo/src/linked", machine.top)).unwrap();
    std::os::unix::fs::symlink("../gen/a.ts", format!("{}/repo/src/b.ts", machine.top)).unwrap();
    for (id, paths) in
        [("a", ["src/a.ts", "src/linked/a.ts", "src/linked/b.ts"]), ("b", ["src/a.ts", "src/c.ts", "src/b.ts"])]
    {
        let write = |log: Log, path| log.call("write", json!({ "file_path": path, "content": "x" }), "");
        paths.into_iter().fold(Log::new(&machine, id).say("go"), write).store(&machine);
    }
    assert_eq!(counts(&machine.json(&["replay"]), "gen.md"), json!([3, 0, 0, 3]));
}

#[cfg(unix)]
#[test]
fn a_conversation_that_reached_the_project_through_a_link_is_its_own() {
    let machine = Machine::with(&RULES);
    let link = format!("{}/link", machine.top);
    std::os::unix::fs::symlink("repo", &link).unwrap();
    let mut log = Log::new(&machine, "a");
    log.header["cwd"] = link.clone().into();
    log.say("go").call("write", json!({ "file_path": format!("{link}/db/1.sql"), "content": "x" }), "").store(&machine);
    assert_eq!(counts(&machine.json(&["replay"]), "db/AGENTS.md"), json!([1, 1, 0, 0]));
}
