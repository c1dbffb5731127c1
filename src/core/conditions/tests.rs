use proptest::prelude::*;

use super::*;
use crate::core::locations::Locations;

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

fn globs(paths: &[&str], base: Option<&str>) -> Conditions {
    Conditions::paths(strings(paths), base.map(String::from))
}

fn touched(conditions: &[Conditions], path: &str, workspace: &str) -> Vec<usize> {
    let mut hits = Vec::new();
    Matcher::compile(conditions).0.touched(path, workspace, |item| hits.push(item));
    hits
}

/// Each condition is an item's only one.
fn observed(conditions: &[Condition], observation: Observation) -> Vec<usize> {
    let items: Vec<_> = conditions.iter().map(|condition| Conditions(vec![condition.clone()])).collect();
    let mut hits = Vec::new();
    Matcher::compile(&items).0.observed(&observation, "/repo", &Locations::default(), |item, _, _| hits.push(item));
    hits.sort_unstable();
    hits
}

fn said(keywords: &[&str], text: &str) -> Vec<usize> {
    observed(&Vec::from_iter(strings(keywords).into_iter().map(Condition::Keyword)), Observation::Said(text.into()))
}

#[test]
fn keywords_match_whole_words_in_any_case_and_script() {
    for (keyword, text, expected) in [
        ("art", "restart", false),
        ("art", "artful art_work", false),
        ("art", "restart the ART.", true),
        ("python", "用Python写", true),
        ("python", "用ＰＹＴＨＯＮ写", true),
        ("数据库", "把数据库迁移一下", true),
        ("テスト", "このテストを直して", true),
        ("테스트", "테스트를 고쳐줘", true),
        ("тест", "запусти ТЕСТ", true),
        ("тест", "протестируй", false),
        ("οδός", "ΟΔΌΣ", true),
        ("straße", "STRASSE", true),
        ("cafe", "cafe\u{301}", false),
        ("नमस", "नमस्ते", false),
        ("c++", "in C++, please", true),
        (".net", "ASP.NET", true),
        ("pull request", "a Pull\r\n  request", true),
        (" ", "a b", false),
    ] {
        assert_eq!(!said(&[keyword], text).is_empty(), expected, "{keyword} in {text}");
    }
}

#[test]
fn overlapping_and_shared_keywords_each_hit_once() {
    assert_eq!(said(&["数据库", "数据", "SQL", "sql", "库存"], "sql 数据库 sql"), [0, 1, 2, 3]);
}

#[test]
fn acknowledgements_are_trivial_and_requests_are_not() {
    for text in ["ok", " OK!! ", "Ｏｋ。", "ok, thanks", "Go on…", "好的", "嗯嗯", "好的，继续吧～", "收到！", "👍🏽"]
    {
        assert!(is_trivial(text), "{text}");
    }
    for text in ["", "?", "no", "2", "ok, now the tests", "继续写测试", "不行", "好的，但是先别提交", "okr"]
    {
        assert!(!is_trivial(text), "{text}");
    }
}

#[test]
fn globs_match_as_documented() {
    for (glob, path, expected) in [
        ("*.ts", "src/deep/a.ts", true),
        ("*.ts", "a.tsx", false),
        ("*.ts", "A.TS", false),
        ("*.yml", ".github/.ci.yml", true),
        ("/*.ts", "a.ts", true),
        ("./*.ts", "src/a.ts", false),
        ("src/*", "src/a/b.ts", false),
        ("src/", "src/a/b.ts", true),
        ("src/", "lib/src/b.ts", false),
        ("src", "lib/src/b.ts", true),
        ("src/**", "src", true),
        ("src/**", "srcs/a", false),
        ("src/**/*.ts", "src/a.ts", true),
        ("**/*.py", "a.py", true),
        (r"src\**\*.ts", "src/x/a.ts", true),
        ("*.{ts, tsx}", "a.tsx", true),
        ("{src/**,*.{md,txt}}", "docs/a.md", true),
        ("第?章.md", "书/第一章.md", true),
        ("第??章.md", "第一章.md", false),
        ("[甲乙].md", "乙.md", true),
        ("[!甲乙].md", "丙.md", true),
        ("[!甲乙].md", "甲.md", false),
        ("a[!x]b", "a/b", false),
        ("v[0-9].md", "v7.md", true),
        ("app/[user-id]/*", "app/[user-id]/page.tsx", true),
        ("app/[[...slug]]/*", "app/[[...slug]]/page.tsx", true),
        (r"app/\[id\]/*", "app/[id]/page.tsx", true),
        ("app/(shop)/*", "app/(shop)/page.tsx", true),
        ("[^a].md", "b.md", true),
        ("a**.md", "ab.md", true),
        ("*.test.ts", "a.b.test.ts", true),
        ("*a*b", "xaab", true),
        ("a*b*c", "abcb", false),
        ("[]a-].md", "-.md", true),
        ("**/a/**/b", "a/x/a/b", true),
        ("!*.md", "a.ts", true),
        ("!*.md", "a.md", false),
    ] {
        assert_eq!(check_glob(glob), Ok(()));
        let hits = touched(&[globs(&[glob], None)], &format!("/repo/{path}"), "/repo");
        assert_eq!(!hits.is_empty(), expected, "{glob} on {path}");
    }
}

#[test]
fn an_exclusion_holds_for_its_own_item_only() {
    let conditions = [globs(&["src/**", "!*.test.ts"], None), globs(&["src/**"], None)];
    assert_eq!(touched(&conditions, "/repo/src/a.ts", "/repo"), [0, 1]);
    assert_eq!(touched(&conditions, "/repo/src/a.test.ts", "/repo"), [1]);
}

#[test]
fn nothing_outside_the_base_matches() {
    let conditions = [globs(&["**"], Some("/repo/api")), globs(&["*.ts"], None), globs(&["/etc/*"], Some("/"))];
    assert_eq!(touched(&conditions, "/repo/api", "/repo"), [0]);
    assert_eq!(touched(&conditions, "/repo/api/a.ts", "/repo"), [0, 1]);
    assert_eq!(touched(&conditions, "/repo/api2/a.ts", "/repo"), [1]);
    assert_eq!(touched(&conditions, "/etc/a.ts", "/repo"), [2]);
}

#[test]
fn windows_paths_match_in_any_case() {
    let conditions = [globs(&["Src/*.ts"], None), globs(&["**"], Some("C:/Repo/SRC")), globs(&["**"], Some("D:/"))];
    assert_eq!(touched(&conditions, "C:/repo/src/A.TS", "C:/REPO"), [0, 1]);
}

#[test]
fn a_bad_glob_is_reported_and_the_others_work() {
    let (bomb, long, deep) = ("{a,b}".repeat(9), "a".repeat(1025), "{".repeat(1024));
    for (glob, cause) in [
        ("src/[a", "UnpairedBracket"),
        ("*.{ts", "UnpairedBracket"),
        (&deep, "UnpairedBracket"),
        ("a}", "UnpairedBracket"),
        ("", "EmptyGlob"),
        ("../a", "GlobOutsideProject"),
        (r"C:\repo\*", "GlobOutsideProject"),
        (&bomb, "GlobTooLarge"),
        (&long, "GlobTooLarge"),
    ] {
        let conditions = [Conditions::default(), globs(&[glob, "*.md"], None)];
        let (_, bad) = Matcher::compile(&conditions);
        assert!(matches!(&bad[..], [flaw] if flaw.item == 1 && flaw.cause.code() == cause), "{bad:?}");
        assert_eq!(touched(&conditions, "/repo/a.md", "/repo"), [1]);
    }
    assert_eq!(check_glob(&"{a,b}".repeat(8)), Ok(()));
}

#[test]
fn globs_past_the_shared_limit_are_refused() {
    let large = "{a,b}".repeat(8) + &"*x".repeat(400);
    let (matcher, bad) = Matcher::compile(&[globs(&[large.as_str(); 6], None)]);
    assert!(matcher.watches_paths());
    assert!(matches!(&bad[..], [flaw] if flaw.item == 0 && flaw.cause.code() == "TooManyGlobs"));
}

#[test]
fn a_glob_field_splits_outside_braces() {
    assert_eq!(split_globs(" *.md, src/*.{ts,tsx}，文档/** ,"), ["*.md", "src/*.{ts,tsx}", "文档/**"]);
    assert_eq!(split_globs("*.{ts, *.md"), ["*.{ts", "*.md"]);
}

#[test]
fn removing_a_folder_meets_the_globs_that_lie_inside_it() {
    let conditions =
        [globs(&["db/migrations/*.sql"], None), globs(&["*.sql"], None), globs(&["**"], Some("/repo/db/x"))];
    let mut hits = Vec::new();
    Matcher::compile(&conditions).0.removed("/repo/db", "/repo", |item| hits.push(item));
    assert_eq!((hits, touched(&conditions, "/repo/db", "/repo")), (vec![0, 2], vec![]));
}

#[test]
fn a_regular_expression_matches_as_documented() {
    for (pattern, text, expected) in [
        (r"console\.log\(", "a\nconsole.log(1)", true),
        (r"console\.log\(", "Console.log(1)", false),
        ("(?i)econnrefused", "ECONNREFUSED", true),
        (r"\bTODO\b", "这里TODO一下", true),
        (r"\bTODO\b", "TODOS", false),
        (r"^FAIL\s\w+$", "ok\r\nFAIL a_1\r\nok", true),
        (r"\d+ failed", "12 failed", true),
        (r"[\d.]+|失败", "测试失败", true),
        (r"\<div\>", "<div>", true),
        (r"a\\b", r"a\b", true),
        ("(a+)+$", &format!("{}!", "a".repeat(100_000)), false),
    ] {
        let hits = observed(&[Condition::Result(pattern.into())], Observation::Returned(text.into()));
        assert_eq!(!hits.is_empty(), expected, "{pattern}");
    }
}

#[test]
fn a_bad_regular_expression_is_reported_and_the_others_work() {
    for (pattern, cause) in
        [("console.log(", "InvalidRegex"), ("a(?!b)", "InvalidRegex"), ("(.{999}){999}", "RegexTooLarge")]
    {
        let conditions = [pattern, "fine"].map(|pattern| Condition::Result(pattern.into()));
        let (_, flaws) = Matcher::compile(&[Conditions(conditions.to_vec())]);
        assert!(matches!(&flaws[..], [flaw] if flaw.item == 0 && flaw.cause.code() == cause), "{flaws:?}");
        assert_eq!(observed(&conditions, Observation::Returned("fine".into())), [1]);
    }
}

#[test]
fn expressions_past_the_shared_limit_are_not_compiled() {
    let patterns = (0..70).map(|n| Condition::Result(format!("(a{{999}}){{999}}{n}")));
    let (_, flaws) = Matcher::compile(&[Conditions(patterns.collect())]);
    assert_eq!(flaws.iter().filter(|flaw| flaw.cause.code() == "TooManyRegexes").count(), 6);
}

#[test]
fn an_expression_whose_states_explode_gives_up() {
    let noise: String =
        (0..50_000_u64).map(|n| if (n * n * 2_654_435_761 % 4_294_967_291) & 64 == 0 { 'a' } else { 'b' }).collect();
    let conditions = ["a[ab]{200}c", "bc"].map(|pattern| Condition::Result(pattern.into()));
    assert_eq!(observed(&conditions, Observation::Returned(format!("{noise}a{}c", "b".repeat(200)).into())), [1]);
}

#[test]
fn a_message_names_references_outright_and_other_paths_only_if_they_exist() {
    let named = |text| {
        let mark =
            |(path, access)| format!("{}{path}", if access == crate::core::calls::Access::Mention { "?" } else { "" });
        mentions(text).map(mark).collect::<Vec<_>>()
    };
    for (text, expected) in [
        (r#"Fix @db/002.sql, @"my notes.md" and @docs/."#, &["db/002.sql", "my notes.md", "docs/"][..]),
        (r"see `src\a.ts`:12 (or Makefile), C:\x\b.cs.", &[r"?src\a.ts", "?Makefile", r"?C:\x\b.cs"]),
        ("Switch to the docs branch for v1.2", &[]),
        ("ask @alice or a@example.com", &["?alice", "?example.com"]),
    ] {
        assert_eq!(named(text), expected, "{text}");
    }
    let chinese = named("请看文档/说明.md和db/002.sql的内容，还有@a/b.ts里的");
    for expected in ["?文档/说明.md", "?db/002.sql", "?a/b.ts"] {
        assert!(chinese.iter().any(|path| path == expected), "{expected} in {chinese:?}");
    }
}

#[test]
fn filters_name_models_and_the_folders_that_hold_the_workspace() {
    for (models, workspaces, workspace, expected) in [
        (&["*-PRO"][..], &[][..], "/a", None),
        (&["*-flash", "["], &[], "/a", Some(Filter::Models)),
        (&["*-pro"], &["~/code/shop/"], "/home/me/code/shop/web", None),
        (&[], &["~/code/shop"], "/home/me/code/shop2", Some(Filter::Workspaces)),
        (&[], &["shop"], "/srv/shop", None),
        (&[], &["/srv/*/web/**"], "/srv/shop/web", None),
        (&[], &[r"d:\Code"], "D:/code/shop", None),
    ] {
        let filters = Filters::new(&strings(models), &strings(workspaces), &[], &mut Vec::new());
        assert_eq!(filters.has_model("deepseek-v4-pro"), expected != Some(Filter::Models), "{models:?}");
        assert_eq!(
            filters.has_workspace(workspace, "/home/me"),
            expected != Some(Filter::Workspaces),
            "{workspaces:?}"
        );
    }
}

proptest! {
    #[test]
    fn a_mention_is_a_part_of_its_message(text in r#"(file|C:|[-a1中é@"`“”./\\ \n]){0,24}"#) {
        prop_assert!(mentions(&text).all(|(path, _)| !path.is_empty() && text.contains(path)));
    }

    #[test]
    fn an_expression_finds_what_the_regex_crate_does(
        pattern in r"(\(\?i\))?(abc|Abd|中文|[a-c|^$.*+?()]|\[a-c\]){1,6}",
        text in "(abc|ABD|Abd|中文|[a-d\n]){0,8}",
    ) {
        let expected = regex::Regex::new(&format!("(?mR){pattern}")).is_ok_and(|regex| regex.is_match(&text));
        let (_, flaws) = Matcher::compile([&Conditions(vec![Condition::Result(pattern.clone())])]);
        let is_valid = flaws.is_empty();
        let hits = observed(&[Condition::Result(pattern)], Observation::Returned(text.into()));
        prop_assert_eq!(!hits.is_empty(), is_valid && expected);
    }

    #[test]
    fn a_glob_matches_as_its_regular_expression_does(
        parts in prop::collection::vec(r"\*\*|(\*?([a中?]|\[!?中\])){0,2}\*?\?", 1..4),
        path in "[a中]{1,3}(/[a中]{1,3}){0,3}",
    ) {
        let translate = |part: &String| match part.as_str() {
            "**" => "(/.+)?".into(),
            _ => format!("/{}", part.replace("[!", "[^/").replace('*', "[^/]*").replace('?', "[^/]")),
        };
        let expression = regex::Regex::new(&format!("^{}$", parts.iter().map(translate).collect::<String>())).unwrap();
        let hits = touched(&[globs(&[&format!("/{}", parts.join("/"))], None)], &format!("/repo/{path}"), "/repo");
        prop_assert_eq!(!hits.is_empty(), expression.is_match(&format!("/{path}")));
    }

    #[test]
    fn a_refused_glob_matches_nothing(glob in r"[-a中İ*?\[\]{},!^&~:/\\. ]{0,12}", path in "[a中İ/]{0,6}") {
        let conditions = [globs(&[&glob], None)];
        let hits = touched(&conditions, &format!("C:/İ/{path}"), "C:/İ");
        prop_assert!(hits.is_empty() || check_glob(&glob).is_ok());
    }
}
