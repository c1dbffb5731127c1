use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::core::calls::{Effects, Folders};

fn compile(patterns: &[&str]) -> (Commands, Vec<&'static str>) {
    let patterns: Vec<_> = patterns.iter().map(ToString::to_string).collect();
    let mut flaws = Flaws::new();
    let commands = Commands::compile(patterns.iter().map(|pattern| (0, pattern)), &mut flaws);
    (commands, flaws.iter().map(|(_, cause)| cause.code()).collect())
}

/// A row has a rule's patterns, the lines that it matches, and those that it does not.
type Row<'a> = (&'a [&'a str], &'a [&'a str], &'a [&'a str]);

fn assert_rows(shell: &str, rows: &[Row]) {
    let mut errors = Vec::new();
    for &(patterns, matching, others) in rows {
        let (commands, flaws) = compile(patterns);
        assert!(flaws.is_empty(), "{patterns:?}: {flaws:?}");
        let matches = |line: &str| {
            let folders = Folders { current: "/repo".into(), home: "/home/me" };
            let effects = Effects::of(shell, json!({ "command": line }).as_object().unwrap(), folders);
            effects.commands.iter().any(|command| !commands.find(command).is_empty())
        };
        errors.extend(matching.iter().filter(|it| !matches(it)).map(|it| format!("{patterns:?} misses {it}")));
        errors.extend(others.iter().filter(|it| matches(it)).map(|it| format!("{patterns:?} stops {it}")));
    }
    assert!(errors.is_empty(), "{errors:#?}");
}

#[test]
#[rustfmt::skip]
fn subcommands_come_in_order_with_options_between_them() {
    assert_rows("bash", &[
        (&["git push"],
         &["git -C web push", "git -c a=b --no-pager push -u origin a", "GIT PUSH", "/usr/bin/git push"],
         &["git stash push", "git --no-pager stash push", "git -C push status", "git pushx", "git help push"]),
        (&["pnpm publish"],
         &["pnpm --filter ui publish", "pnpm -r publish --no-git-checks", "pnpm --filter=ui publish"],
         &["pnpm publish --help", "pnpm -r run publish", "pnpm --filter publish build", "pnpm publish -h"]),
        (&["yarn publish"], &["yarn workspace ui publish"], &["yarn workspace publish build"]),
        (&["kubectl delete"], &["kubectl -n shop delete pod a", "kubectl --as me delete ns a"],
         &["kubectl -n delete get pods", "kubectl -A get delete"]),
        (&["acme db drop"], &["acme --env prod db -v drop", "acme -q db drop"], &["acme drop db", "acme list db drop"]),
        (&["pnpm\u{a0}dev"], &["pnpm dev -h 0.0.0.0"], &[]),
        (&["cargo publish"], &["cargo +nightly publish"], &["cargo test publish"]),
        (&["make deploy"], &["make -j4 build deploy", "make ENV=prod deploy"], &["make -C deploy build"]),
        (&["npm install lodash"], &["npm i -D react lodash@4"], &["npm i lodash-es", "npm view lodash"]),
        (&["git add .env"], &["git add -f a.ts ./.env"], &["git add .env.example"]),
        (&["rm -rf /", "rm -rf ~"], &["rm -fr a /", "rm -rf $HOME/", "rm / -rf"], &["rm -rf /tmp/a", "rm -rf ~/a"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_flag_counts_wherever_it_stands_and_has_a_case() {
    assert_rows("bash", &[
        (&["git push --force"],
         &["git push origin a --force", "git push -uf origin a", "git push origin +main", "F=-f; git push $F"],
         &["git push --force-with-lease", "git push -o -f", "git fetch --force", "git push; rm --force a"]),
        (&["git commit --no-verify"], &["git commit -m x --no-verify", "git commit -anm x"],
         &["git commit -m --no-verify", "git commit -m'no verify'", "git commit -m 'use --no-verify'"]),
        (&["rm -rf"], &["rm -fr a", "rm -r -f a", "rm a -Rfv", "rm --recursive --force a"],
         &["rm -r a", "rm -f a", "rm -- -rf"]),
        (&["git branch -D"], &["git branch -D a", "git branch --delete --force a", "git branch -df a"],
         &["git branch -d a"]),
        (&["git push --delete"], &["git push origin :old", "git push -d origin old"], &["git push origin a:b"]),
        (&["kubectl delete -n prod"], &["kubectl --namespace=prod delete pod a"], &["kubectl -n dev delete ns prod"]),
        (&["curl -X DELETE"], &["curl -s a.test -XDELETE", "curl --request delete a.test"], &["curl -X GET delete"]),
        (&["acme --env prod"], &["acme up --env=prod", "acme -v --env prod up"], &["acme --env dev up prod"]),
        (&["terraform apply -auto-approve"], &["terraform -chdir=a apply --auto-approve"], &["terraform apply"]),
        (&["find -delete"], &["find . -name a -delete"], &["find . -type d -depth -ls -empty"]),
        (&["git checkout -- *"], &["git checkout -- a.ts", "git checkout HEAD -- ."], &["git checkout main"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn equals_are_one_and_wrappers_are_looked_through() {
    assert_rows("bash", &[
        (&["pip install"], &["pip3 install a", "python3.12 -m pip install a", "sudo -H pip3.11 -q install a"],
         &["uv pip install a", "pip show install"]),
        (&["npm run test"], &["npm test", "npm t", "npm -s run-script test"], &["npm run test:unit"]),
        (&["pnpm run lint"], &["pnpm lint"], &["npm run lint"]),
        (&["docker compose down -v"], &["docker-compose -f a.yml down --volumes"], &["docker compose down"]),
        (&["docker-compose"], &["docker compose up"], &["docker ps"]),
        (&["prisma migrate reset"],
         &["pnpm prisma migrate reset", "npx -y prisma@latest migrate reset", "pnpm -F db exec prisma migrate reset",
           "npm exec -- prisma migrate reset", "docker compose exec -T app npx prisma migrate reset",
           "dotenv -e .env.test -- ./node_modules/.bin/prisma migrate reset"],
         &["npx prisma migrate reset --help", "pnpm add prisma migrate reset"]),
        (&["format"], &["format c:"], &["pnpm format"]),
        (&["git push"],
         &["command git push", "bash -xc 'git push'", "cmd /c \"git push\"", "eval git push", "echo git push | sh",
           "env -i A=1 timeout -s KILL 9 nice -n 3 git push", "ssh host 'cd a && git push'", "echo `git push`",
           "bash <<E\ngit push\nE", "cat <<E\n$(git push)\nE", "echo a | xargs git push origin", "\\git push",
           "python3 -c 'import subprocess; subprocess.run([\"git\", \"push\"])'", "case $a in x|y) git push;; esac",
           "f() { git push; }; f", "cat <<-E\n\ta\n\tE\ngit push"],
         &["command -v git push", "echo git push", "cat <<EOF\n  EOF\ngit push\nEOF", "cat <<'E'\n`git push`\nE",
           "bash -n -c 'git push'", "echo '$(git push)' # git push", "case $a in git|push) :;; esac"]),
        (&["./scripts/ship.sh"], &["bash scripts/ship.sh", "cd scripts && . ./ship.sh", "\"$ROOT/scripts/ship.sh\""],
         &["cat scripts/ship.sh", "bash -n scripts/ship.sh", "bash lint.sh scripts/ship.sh"]),
        (&["manage.py flush"], &["python3 manage.py flush"], &["python3 -m black manage.py flush"]),
        (&["sudo", "npx *", "bash -c"], &["sudo ls", "npx a", "bash -lc ls"], &["ls", "bash a.sh"]),
        (&["git -C web push"], &["cd web && git push"], &["git -C web pull"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_star_is_any_text_and_an_exception_holds_within_its_rule() {
    assert_rows("bash", &[
        (&["git push *"], &["git push", "git -C a push -f"], &["git pushx", "git stash push a"]),
        (&["npm publish:*"], &["npm publish", "npm -w a publish --tag b"], &["npm run publish"]),
        (&["npm run db:*"], &["npm run db:reset"], &["npm run dbx"]),
        (&["git push --force*"], &["git push a --force-with-lease", "git push -f"], &["git push"]),
        (&["* --no-verify"], &["git commit --no-verify -m a"], &["git commit"]),
        (&["psql *drop table*"], &["psql -c 'DROP TABLE a'"], &["psql -c 'select 1'"]),
        (&["./scripts/*"], &["scripts/a.sh x", "bash ./scripts/b.sh"], &["ls scripts/a.sh", "./a.sh"]),
        (&["npm", "!npm view"], &["npm publish", "npm view a && npm publish"], &["npm view a", "sudo npm -s view a"]),
        (&["git push -f", "!git push --dry-run"], &["git push -f"], &["git push -nf"]),
        (&["pytest", "!uv run pytest"], &["pytest -x", "python -m pytest"], &["uv run pytest -x"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn claude_codes_patterns_keep_their_meaning() {
    assert_rows("bash", &[
        (&["Bash(git push *)"], &["git push", "git push origin a", "A=1 git -C b push"], &["git pushx"]),
        (&["Bash(git push)"], &["git push 2>&1"], &["git push origin a", "git push -f"]),
        (&["Bash(rm -rf /)"], &["rm -rf /", "rm -r -f /"], &["rm -rf /tmp/x", "rm -rf build"]),
        (&["Bash(env)"], &["env", "env | sort"], &["env X=1 make"]),
        (&["Bash(git * main)"], &["git checkout main", "git log --oneline main"], &["git diff main a.ts"]),
        (&["Bash(* install)"], &["npm install"], &["npm install a"]),
        (&["Bash(ls*)"], &["ls -la", "lsof"], &["als"]),
        (&["Bash(npm run test:*)"], &["npm run test -- a"], &["npm run test:unit"]),
        (&["Bash(*--no-verify*)", "Bash(dd if=*)", "Bash(cat .env*)"],
         &["git commit --no-verify -m a", "dd of=b if=a", "cat .env.local"], &["dd of=a", "cat a.env"]),
        (&["Bash(rm -*r*)"], &["rm -fr a"], &["rm -f a"]),
        (&["Bash(sudo rm:*)", "Bash(git -C *)"], &["sudo -n rm a", "git -C a status"], &["rm a", "git status"]),
        (&["Bash(*)"], &["ls"], &[]),
        (&["PowerShell(*)"], &[], &["ls"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_cmdlet_has_aliases_and_its_parameters_have_no_case() {
    assert_rows("pwsh", &[
        (&["Remove-Item -Recurse"], &["remove-item a -RECURSE", "ri -rec a", "cmd /c rd /s /q a"], &["Remove-Item a"]),
        (&["rm -rf"], &["Remove-Item -Path a -Force -Recurse", "rm -r -fo a"], &["Remove-Item a -Recurse -Filter b"]),
        (&["Remove-Item dist"], &[r"del -LiteralPath .\dist\", "Remove-Item a, dist"], &["Remove-Item a -Exclude dist"]),
        (&["PowerShell(Get-ChildItem *)"], &["gci", "dir a"], &["Get-Item a"]),
        (&["Stop-Service -Force"], &["stop-service a -force"], &["Stop-Service a"]),
        (&["git branch -D"], &["git.exe branch -D a"], &["git branch -d a"]),
        (&["Bash(git push *)"],
         &["if ($?) { git push }", r"& 'C:\Program Files\Git\bin\git.exe' push", "$out = git push 2>&1",
           "Start-Process git -ArgumentList 'push', 'origin' -Wait", "iex 'git push'", "pwsh -NoProfile -c git push",
           "try { npm test } finally { git push }", "\"$(git push)\""],
         &["'git push'", "Write-Host git push", "<# git push #>", "@'\ngit push\n'@ > a.md", "$a = @{ git = 'push' }"]),
    ]);
}

#[test]
fn a_pattern_that_can_never_match_is_a_problem() {
    for (patterns, expected) in [
        (&["Bash()"][..], "EmptyCommand"),
        (&["curl * | sh"], "CommandWithOperator"),
        (&["git add && git commit"], "CommandWithOperator"),
        (&["echo * > .env"], "CommandWithOperator"),
        (&["git push, npm publish"], "CommandWithOperator"),
        (&["--force"], "CommandWithoutProgram"),
        (&["^git push"], "CommandWithoutProgram"),
        (&[r"git\s+push"], "CommandWithoutProgram"),
        (&["Edit(.env)"], "CommandWithoutProgram"),
        (&["CI=1 npm test"], "CommandWithoutProgram"),
        (&["echo don't"], "CommandWithOpenQuote"),
        (&["git push —force"], "CommandWithLongDash"),
        (&["npm --help"], "CommandForHelp"),
        (&["!npm view"], "CommandExceptionAlone"),
        (&["git push --force", "!git push"], "CommandAlwaysExcepted"),
    ] {
        assert_eq!(compile(patterns).1, [expected], "{patterns:?}");
    }
    assert_eq!(check_command("psql -c 'a; b | c'"), Ok(()));
}

const PROGRAM: &str = "git|npm|pnpm|rm|docker-compose|python3|Remove-Item|kubectl|acme";
const WORD: &str = "push|run|i|test|exec|origin|a:b|\\+a|\\./a/|--|-[fnrD]{1,2}|-m|--force|--filter|--a=b|-Path";

/// Words that are aliases, flags, values, versions, paths and wildcards to the programs below.
const ODD_WORD: &str = r#"i|install|run|push|a|A|a@1|a==2|@s/a|\./a|a/|\+a|:a|a:b|-f|-C|--x|--x=a|--|\*|a\*|'a b'|x=a"#;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4096))]

    #[test]
    fn the_index_finds_a_pattern_whenever_it_matches(
        program in "git|npm|acme",
        wrapping in prop::sample::select(&["{}", "Bash({})"][..]),
        wanted in prop::collection::vec(ODD_WORD, 0..3),
        given in prop::collection::vec(ODD_WORD, 0..5),
    ) {
        let written = wrapping.replace("{}", &format!("{program} {}", wanted.join(" ")));
        let Ok(spelling) = Spelling::parse(&written) else { return Ok(()) };
        let (commands, _) = compile(&[&written]);
        let line = json!({ "command": format!("{program} {}", given.join(" ")) });
        let folders = Folders { current: "/repo".into(), home: "/home/me" };
        for command in Effects::of("bash", line.as_object().unwrap(), folders).commands {
            for layer in command.layers.iter().filter(|layer| layer.program == program) {
                let matches = spelling.patterns(Dialect::Posix).any(|it| it.matches(&pattern::Subject::new(layer)));
                prop_assert_eq!(!commands.posix.matching(layer).is_empty(), matches);
            }
        }
    }
}

proptest! {
    #[test]
    fn a_command_matches_its_own_first_words(
        shell in "bash|pwsh",
        program in PROGRAM,
        start in prop::collection::vec(WORD, 0..4),
        rest in prop::collection::vec(WORD, 0..4),
    ) {
        let pattern = format!("{program} {}", start.join(" "));
        assert_rows(&shell, &[(&[&pattern], &[&format!("{pattern} {}", rest.join(" "))], &[])]);
    }
}
