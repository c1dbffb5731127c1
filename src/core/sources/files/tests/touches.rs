//! Which touched folders speak, and by which names a touch matches.

use super::*;

/// Makes `path` a linked worktree of the project.
fn add_worktree(chat: &mut Chat, path: &str) {
    chat.write(".git/worktrees/w/commondir", "../..\n");
    chat.write(&format!("{path}/.git"), "gitdir: /work/repo/.git/worktrees/w\n");
}

#[test]
fn other_peoples_folders_bring_no_guidance_and_path_rules_still_hold_there() {
    let table = [
        ("node_modules/dep", "node_modules holds dependencies"),
        ("env/lib/site-packages/dep", "site-packages holds dependencies"),
        ("vendor/dep", "vendor holds dependencies"),
        ("dist/copy", "git ignores its folder"),
        ("clones/other", "git ignores its folder"),
    ];
    for (folder, words) in table {
        let mut chat = Chat::new(&[
            (".gitignore", "dist/\nclones\n"),
            ("vendor/modules.txt", ""),
            ("clones/other/.git/HEAD", ""),
            (".dsh/rules/a.md", &format!("---\npaths: {folder}/**\n---\nNever edit")),
            (&format!("{folder}/CLAUDE.md"), "Theirs"),
            (&format!("{folder}/.claude/rules/a.md"), "\0"),
        ]);
        assert_eq!(chat.turn().touch(&format!("{folder}/index.js")).ids(), [".dsh/rules/a.md"]);
        assert_eq!(chat.problems(), NONE);
        chat.assert_tells(&format!("{folder}/CLAUDE.md"), words);
    }
}

#[test]
fn a_folder_is_ones_own_if_one_works_in_it_allows_it_or_only_its_file_is_ignored() {
    let files = [(".gitignore", "out/\n*.local.md\n"), ("out/a/AGENTS.md", "a"), ("vendor/CLAUDE.local.md", "b")];
    assert_eq!(Chat::new(&files).turn().touch("vendor/x").ids(), ["vendor/CLAUDE.local.md"]);
    assert_eq!(Chat::new(&files).within("out").turn().touch("a/x").ids(), ["out/a/AGENTS.md"]);
    let mut chat = Chat::new(&files).with(json!({ "instructions": { "allow": ["/work/repo/out"] } }));
    assert_eq!(chat.turn().touch("out/a/x").ids(), ["out/a/AGENTS.md"]);
}

#[test]
fn a_linked_worktree_is_a_project_of_its_own() {
    let start = || {
        let mut chat = Chat::new(&[
            ("/work/AGENTS.md", "Above"),
            ("AGENTS.md", "Main"),
            (".gitignore", ".worktrees"),
            (".worktrees/topic/AGENTS.md", "Topic @a.md"),
            (".worktrees/topic/a.md", "Imported"),
        ]);
        add_worktree(&mut chat, ".worktrees/topic");
        chat
    };
    assert_eq!(start().within(".worktrees/topic").turn().ids(), ["/work/AGENTS.md", "a.md", "AGENTS.md"]);
    assert_eq!(
        start().turn().touch(".worktrees/topic/x").sent,
        [".worktrees/topic/a.md", ".worktrees/topic/AGENTS.md"]
    );

    let mut bare = start().within(".worktrees/topic");
    bare.write(".git/config", "[core]\nbare = true");
    assert!(bare.turn().ids().contains(&"/work/repo/AGENTS.md"));
}

#[test]
fn a_touch_through_a_link_matches_as_spelled_and_where_it_really_is() {
    let rule = |glob| format!("---\npaths: {glob}\n---\nFor {glob}");
    let files = [
        (".dsh/rules/real.md", &*rule("packages/ui/**")),
        (".dsh/rules/spelled.md", &rule("app/**")),
        ("packages/AGENTS.md", "All packages"),
        ("packages/ui/AGENTS.md", "One package"),
    ];
    for link in ["app/ui", "app/node_modules/ui"] {
        let mut chat =
            Chat::new(&files).with(json!({ "prompts": [{ "id": "p", "text": "P", "paths": "packages/**" }] }));
        chat.link(link, "/work/repo/packages/ui");
        chat.turn().record(Fact::Said("Go on with the buttons".into()));
        let expected = [&files.map(|(path, _)| path)[..], &["prompt:p"]].concat();
        assert_eq!(chat.touch(&format!("{link}/new/button.ts")).sent, expected, "{link}");
    }
}

#[test]
fn a_project_behind_a_link_is_touched_by_either_name() {
    let mut chat = Chat::new(&[("p/AGENTS.md", "p")]).within("/short");
    chat.link("/short", "/work/repo");
    assert_eq!(chat.turn().touch("/work/repo/p/x").sent, ["p/AGENTS.md"]);
}

#[test]
fn a_word_of_the_users_is_a_touch_only_if_it_is_a_file() {
    let mut chat = Chat::new(&[("db/AGENTS.md", "db"), ("db/002.sql", ""), ("docs/AGENTS.md", "docs")]);
    chat.turn().record(Fact::Said("Compare docs/ and docs/gone.md".into()));
    assert_eq!(chat.step(false).ids(), NONE);
    chat.record(Fact::Said("请修改db/002.sql里的索引".into()));
    assert_eq!(chat.step(false).ids(), ["db/AGENTS.md"]);
    assert_eq!(chat.turn().sent, NONE);
    assert!(chat.asked("stat").iter().all(|path| !path.contains("gone")), "each word is looked up once");
}

#[test]
fn a_look_ahead_finds_the_rules_of_a_call_and_leaves_its_touch_for_later() {
    let mut chat = Chat::new(&[("p/AGENTS.md", "old")]);
    chat.turn()
        .record(Fact::Called { tool: "write".into(), arguments: json!({ "file_path": "p/AGENTS.md" }).to_string() });
    let look_ahead = |chat: &mut Chat| chat.discovery.look_ahead(chat.scope(), &chat.conversation);
    let findings = look_ahead(&mut chat).unwrap().run(&chat.fs);
    assert_eq!(Vec::from_iter(findings.files().map(|file| &file.item.id)), ["p/AGENTS.md"]);
    chat.discovery.accept(findings);
    assert!(look_ahead(&mut chat).is_none());
    chat.write("p/AGENTS.md", "new");
    assert!(chat.step(false).text("p/AGENTS.md").ends_with("new"));
}

#[test]
fn a_read_is_looked_up_before_it_runs_and_not_again_after_it() {
    let mut chat = Chat::new(&[("p/AGENTS.md", "p")]);
    assert_eq!(chat.turn().judge("read", json!({ "file_path": "p/x" })), Judged::Runs);
    assert_eq!(chat.step(false).sent, ["p/AGENTS.md"]);
    assert!(chat.fs.asked.borrow().is_empty());
}

#[test]
fn a_read_in_a_visited_folder_is_looked_up_only_after_it_has_run() {
    let mut chat = Chat::new(&[("p/AGENTS.md", "old"), ("p/a", ""), ("p/b", "")]);
    chat.turn().touch("p/a").write("p/AGENTS.md", "new");
    assert_eq!(chat.judge("read", json!({ "file_path": "p/b" })), Judged::Runs);
    assert!(chat.fs.asked.borrow().is_empty());
    assert!(chat.step(false).text("p/AGENTS.md").ends_with("new"));
}

#[test]
fn a_read_still_waits_for_the_disk_wherever_that_could_stop_it() {
    let guard = "---\nreads: [key]\naction: block\n---\nKeys stay unread.";
    let visited = || {
        let mut chat = Chat::new(&[("p/a", ""), ("p/q/key", ""), ("p/q/.dsh/rules/keys.md", guard)]);
        chat.turn().touch("p/a");
        chat
    };
    let read = |chat: &mut Chat, path: &str| chat.judge("read", json!({ "file_path": path }));
    assert_eq!(read(&mut visited(), "p/q/key"), Judged::Blocked, "in a folder that is new");

    let mut chat = visited();
    chat.link("p/b", "q/key");
    assert_eq!(read(chat.turn(), "p/b"), Judged::Blocked, "through a link to such a folder");

    let mut chat = visited();
    chat.touch("p/q/other").link("p/b", "q/key");
    assert_eq!(read(&mut chat, "p/b"), Judged::Blocked, "through a link that is new, to a rule that is known");
}
