//! One command pattern, and how it matches a program with its arguments.
//!
//! It matches by structure: subcommands in order and flags anywhere. It also matches by text, where `*` takes spaces
//! and all, since `*--no-verify*` and `psql *DROP*` have no structure.

use crate::core::calls::programs::{Style, lists, table};
use crate::core::calls::value::Value;
use crate::core::calls::{self, Dialect, Invocation, push_destination};

/// How much of a command a pattern must account for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Any flags and operands may be added.
    Start,
    /// Its last word must be the command's last operand, as in `Bash(git * main)`.
    ToTheEnd,
    /// Nothing may be added, as in `Bash(git push)`.
    Exact,
}

#[derive(Debug)]
pub struct Pattern {
    /// The pattern itself, read as a command.
    own: Subject,
    extent: Extent,
    /// Its words as globs for a command's text. Any one is enough.
    globs: Vec<String>,
}

/// An [`Invocation`] in the form in which it is compared.
#[derive(Debug)]
pub struct Subject {
    program: String,
    flags: Vec<Flag>,
    operands: Vec<Operand>,
    takes_list: bool,
    /// All its words, with the program by its name alone.
    text: String,
    /// The same, with the program's path as it was written.
    text_with_path: String,
}

#[derive(Debug)]
struct Flag {
    name: String,
    value: Option<String>,
    /// The position of the operand that may be its value.
    next_operand: Option<usize>,
}

#[derive(Debug)]
struct Operand {
    text: String,
    /// It may stand before a subcommand: it is a flag's value, `NAME=value` or cargo's `+nightly`.
    may_be_skipped: bool,
}

impl Subject {
    pub fn new(invocation: &Invocation) -> Self {
        let flag = |flag: &calls::Flag| Flag {
            name: flag.name.clone(),
            value: flag.value.as_ref().map(|value| comparable(&value.text)),
            next_operand: flag.next_operand,
        };
        let operand = |operand: &calls::Operand| {
            let text = comparable(&operand.value.text);
            Operand { may_be_skipped: operand.may_be_value || text.contains('=') || text.starts_with('+'), text }
        };
        let is_cmdlet = invocation.style == Style::Cmdlet;
        let arguments: String =
            invocation.words[1..].iter().map(|word| format!(" {}", folded(&word.text, is_cmdlet))).collect();
        // `docker-compose` is the program `docker` and an operand.
        let implied = invocation.operands.iter().filter(|operand| operand.at == 0);
        let implied: String = implied.map(|operand| format!(" {}", operand.value.text)).collect();
        let path = folded(&invocation.words[0].text, is_cmdlet);
        let mut subject = Self {
            program: invocation.program.clone(),
            flags: invocation.flags.iter().map(flag).collect(),
            operands: invocation.operands.iter().map(operand).collect(),
            takes_list: invocation.takes_list(),
            text: format!("{}{implied}{arguments}", invocation.program),
            text_with_path: format!("{}{arguments}", path.trim_start_matches("./")),
        };
        if subject.program == "git" && subject.operands.first().is_some_and(|first| first.text == "push") {
            subject.spell_out_refspecs();
        }
        subject
    }

    /// Every word that may be the [`Pattern::needed_word`] of a pattern that matches. Some come twice.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let operands = self.operands.iter().map(|operand| before_version(&operand.text));
        operands.chain(self.text.split(' '))
    }

    /// `+topic:main` is `--force main`, and `:main` is `--delete main`.
    fn spell_out_refspecs(&mut self) {
        for refspec in self.operands.iter_mut().skip(2) {
            let implied =
                [('+', "--force"), (':', "--delete")].into_iter().find(|(sign, _)| refspec.text.starts_with(*sign));
            self.flags.extend(implied.map(|(_, name)| Flag { name: name.into(), value: None, next_operand: None }));
            refspec.text = push_destination(&refspec.text).into();
        }
    }
}

impl Pattern {
    pub fn new(words: &[String], extent: Extent, dialect: Dialect) -> Option<Self> {
        let has_wildcard = words.iter().any(|word| word.contains('*'));
        let mut words: Vec<_> = words.iter().map(Value::written).collect();
        // `git -C web push` is a push. Where a rule holds is not for its commands to say.
        if let [git, flag, _, _, ..] = &words[..]
            && (git.text == "git" && flag.text == "-C" && extent == Extent::Start && !has_wildcard)
        {
            words.drain(1..3);
        }
        let mut own = Subject::new(&Invocation::parse(words.clone(), dialect)?);
        // `--` matters only where nothing else shows that paths follow, as in `git checkout -- *`.
        if words.last().is_some_and(|last| !matches!(&*last.text, "--" | "*")) {
            own.flags.retain(|flag| flag.name != "--");
        }
        let text = if words[0].text.contains('*') { &own.text_with_path } else { &own.text };
        let start = text.strip_suffix(" *").unwrap_or(text);
        let globs = if extent == Extent::Start { vec![start.into(), format!("{start} *")] } else { vec![text.clone()] };
        if words[0].text.contains('*') {
            own.program.clear();
        }
        Some(Self { own, extent, globs })
    }

    /// `None` if its name has a wildcard.
    pub fn program(&self) -> Option<&str> {
        Some(self.own.program.as_str()).filter(|program| !program.is_empty())
    }

    /// A word that is among the [`Subject::words`] of every command that this matches, by structure or by text. The
    /// last such operand is taken, since `npm run` begins many patterns.
    pub fn needed_word(&self) -> Option<&str> {
        let may_be_value = |position| self.own.flags.iter().any(|flag| flag.next_operand == Some(position));
        let is_in_text = |word| self.globs.iter().all(|glob| glob.split(' ').any(|other| other == word));
        let operands = self.own.operands.iter().enumerate().filter(|&(position, _)| !may_be_value(position));
        let mut words = operands.map(|(_, operand)| operand.text.as_str());
        words.rfind(|&word| !word.contains('*') && before_version(word) == word && is_in_text(word))
    }

    /// Whether this matches every command that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let is_comparable = self.program().is_none_or(|program| other.program() == Some(program));
        is_comparable && (self.extent == Extent::Start || other.extent == Extent::Exact) && self.matches(&other.own)
    }

    /// `command` must run this pattern's program, if it names one.
    pub fn matches(&self, command: &Subject) -> bool {
        let is_like = |text: &str| self.globs.iter().any(|glob| glob_matches(glob, text));
        match self.program() {
            Some(_) => self.has_structure_of(command) || is_like(&command.text),
            None => is_like(&command.text) || is_like(&command.text_with_path),
        }
    }

    fn has_structure_of(&self, command: &Subject) -> bool {
        // The operands that turn out to be values of flags, in the pattern and in the command.
        let mut own_values = Vec::new();
        let mut command_values = Vec::new();
        for wanted in &self.own.flags {
            let mut named = command.flags.iter().filter(|flag| is_same_flag(&wanted.name, &flag.name)).peekable();
            if named.peek().is_none() {
                return false;
            }
            let following = wanted.next_operand.map(|position| &self.own.operands[position].text);
            let Some(value) = wanted.value.as_ref().or(following).filter(|value| *value != "*") else { continue };
            let has_value = |flag: &&Flag| {
                let given = flag.value.as_ref().or(flag.next_operand.map(|position| &command.operands[position].text));
                given.is_some_and(|given| is_same_word(value, given))
            };
            match named.find(has_value) {
                Some(flag) => {
                    own_values.extend(wanted.next_operand);
                    command_values.extend(flag.next_operand);
                }
                None if wanted.value.is_some() => return false,
                // The word after the flag is an operand, then.
                None => {}
            }
        }
        let is_wanted = |flag: &Flag| flag.name == "--" || self.own.flags.iter().any(|it| it.name == flag.name);
        let has_other_flags = self.extent == Extent::Exact && !command.flags.iter().all(is_wanted);
        !has_other_flags
            && self.has_operands(without(&self.own.operands, &own_values), without(&command.operands, &command_values))
    }

    fn has_operands<'a>(
        &self,
        wanted: impl Iterator<Item = &'a Operand>,
        mut given: impl Iterator<Item = &'a Operand>,
    ) -> bool {
        let mut is_in_list = self.own.takes_list;
        let mut follows_wildcard = false;
        for (position, Operand { text: wanted, .. }) in wanted.enumerate() {
            if wanted == "*" {
                follows_wildcard = true;
                continue;
            }
            // A path is no subcommand, so other operands may come before it. The first may be a script to run, though.
            let is_path = position > 0 && wanted.contains(['/', '.', '~']);
            let may_skip_any = is_in_list || follows_wildcard || is_path;
            let is_passed = |operand: &&Operand| {
                self.extent != Extent::Exact
                    && (may_skip_any || operand.may_be_skipped)
                    && !is_same_word(wanted, &operand.text)
            };
            if !given.find(|operand| !is_passed(operand)).is_some_and(|operand| is_same_word(wanted, &operand.text)) {
                return false;
            }
            is_in_list |= lists(table::LIST_SUBCOMMANDS, wanted);
            follows_wildcard = false;
        }
        self.extent == Extent::Start || follows_wildcard || given.next().is_none()
    }
}

fn without<'a>(operands: &'a [Operand], positions: &'a [usize]) -> impl Iterator<Item = &'a Operand> {
    operands.iter().enumerate().filter(|(position, _)| !positions.contains(position)).map(|(_, operand)| operand)
}

/// Only a long flag may have a wildcard, as `--force*` has. `-*r*` is about how a command is written.
fn is_same_flag(wanted: &str, given: &str) -> bool {
    wanted == given || (wanted.starts_with("--") && wanted.ends_with('*') && glob_matches(wanted, given))
}

/// A package is the same in any version.
fn is_same_word(wanted: &str, given: &str) -> bool {
    let has_version = |rest: &str| rest.starts_with('@') || rest.starts_with("==");
    glob_matches(wanted, given) || given.strip_prefix(wanted).is_some_and(has_version)
}

/// The name in `left-pad@1.3` or `requests==2.0`. It is empty for `@scope/name`.
fn before_version(word: &str) -> &str {
    word.split(['@', '=']).next().unwrap_or(word)
}

/// `.\Dist\` is `dist`. A lone `*` is left for what it means in a pattern, so `./*` stays as it is.
fn comparable(word: &str) -> String {
    let word = word.replace('\\', "/").to_lowercase();
    let trimmed = word.strip_prefix("./").filter(|rest| !matches!(*rest, "" | "*")).unwrap_or(&word);
    trimmed.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(trimmed).into()
}

/// A word in lower case, but for the name of a flag.
fn folded(word: &str, is_for_cmdlet: bool) -> String {
    let is_flag = word.trim_start_matches('*').starts_with('-') && !is_for_cmdlet;
    let (name, rest) = word.split_at(if is_flag { word.find('=').unwrap_or(word.len()) } else { 0 });
    format!("{name}{}", rest.replace('\\', "/").to_lowercase())
}

/// `*` is any text. The glob crate would also read `?` and `[`, which are plain characters in a command.
fn glob_matches(glob: &str, text: &str) -> bool {
    let Some((start, after_start)) = glob.split_once('*') else { return glob == text };
    let (middle, end) = after_start.rsplit_once('*').unwrap_or(("", after_start));
    let Some(rest) = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}
