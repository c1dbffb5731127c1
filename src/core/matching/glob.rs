//! Glob syntax, translated to regular expressions over a path relative to the base.
//!
//! The translation is our own because globset matches bytes: its `?` and `[…]` miss a Chinese character.

use std::str::Chars;

use crate::core::paths;

const MAX_CHARS: usize = 1024;
const MAX_ALTERNATIVES: usize = 256;

/// The expression of `**`, which holds for every path.
pub(super) const EVERYTHING: &str = "";

/// One glob, with its braces expanded.
pub(super) struct Glob {
    /// It began with `!`: a match takes a path out.
    pub excludes: bool,
    /// Each matches a relative path in which every name, the first included, follows a `/`.
    pub expressions: Vec<String>,
}

impl Glob {
    pub fn parse(glob: &str) -> Result<Self, String> {
        let glob = glob.trim();
        if glob.chars().nth(MAX_CHARS).is_some() {
            return Err(format!("it is longer than {MAX_CHARS} characters"));
        }
        let (excludes, glob) = glob.strip_prefix('!').map_or((false, glob), |rest| (true, rest));
        let alternatives = expand(&mut with_forward_slashes(glob).chars(), false)?;
        Ok(Self { excludes, expressions: alternatives.iter().map(|glob| translate(glob)).collect::<Result<_, _>>()? })
    }
}

/// Says why `glob` cannot be used, if it cannot.
pub fn check_glob(glob: &str) -> Result<(), String> {
    Glob::parse(glob).map(drop)
}

/// Splits `*.md, src/*.{ts,tsx}` at the commas that are outside braces.
pub fn split_globs(field: &str) -> Vec<String> {
    // A brace that is never closed must not swallow the globs after it.
    let last_close = field.rfind('}').unwrap_or(0);
    let (mut depth, mut at) = (0_usize, 0);
    let is_separator = |c: char| {
        match c {
            '{' if at < last_close => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += c.len_utf8();
        depth == 0 && matches!(c, ',' | '，')
    };
    field.split(is_separator).map(str::trim).filter(|glob| !glob.is_empty()).map(String::from).collect()
}

/// Tells the backslashes of `src\**\*.ts` from those of `app/\[id\]/*`, and leaves only the escapes.
fn with_forward_slashes(glob: &str) -> String {
    let has_escapes = glob.contains('/') || glob.contains(r"\]") || glob.contains(r"\}");
    let is_escape = |at: usize| has_escapes && glob[at + 1..].starts_with(|c| "*?[]{}(),! ".contains(c));
    glob.char_indices().map(|(at, c)| if c == '\\' && !is_escape(at) { '/' } else { c }).collect()
}

/// Expands braces, reading to the end of the glob or, when `nested`, to the closing brace.
fn expand(chars: &mut Chars, nested: bool) -> Result<Vec<String>, String> {
    let mut finished = Vec::new();
    let mut current = vec![String::new()];
    loop {
        let endings = match chars.next() {
            None if nested => return Err("a `{` is never closed".into()),
            None => break,
            Some('}') if nested => break,
            Some('}') => return Err("a `}` has no `{`".into()),
            Some(',') if nested => {
                finished.append(&mut current);
                current.push(String::new());
                *chars = chars.as_str().trim_start().chars();
                vec![String::new()]
            }
            Some('{') => expand(chars, true)?,
            Some('\\') => vec![std::iter::once('\\').chain(chars.next()).collect()],
            Some(c) => {
                current.iter_mut().for_each(|glob| glob.push(c));
                continue;
            }
        };
        if finished.len() + current.len() * endings.len() > MAX_ALTERNATIVES {
            return Err(format!("its braces make more than {MAX_ALTERNATIVES} alternatives"));
        }
        current = current.iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}"))).collect();
    }
    finished.append(&mut current);
    Ok(finished)
}

fn translate(glob: &str) -> Result<String, String> {
    if glob.is_empty() {
        return Err("it is empty".into());
    }
    let mut names: Vec<_> = glob.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    if names.contains(&"..") || glob.starts_with("~/") || paths::is_windows(glob) {
        return Err("it must be relative to the project and stay inside it".into());
    }
    if !glob.contains('/') && glob != "." {
        names.insert(0, "**");
    }
    // What is named outright may be a folder, and then stands for everything in it.
    if glob.ends_with('/') || names.last().is_none_or(|name| !name.contains(['*', '?'])) {
        names.push("**");
    }
    names.dedup_by(|a, b| *a == "**" && *b == "**");
    if names == ["**"] {
        return Ok(EVERYTHING.into());
    }

    let mut expression = String::from("(?s)^");
    for name in names {
        if name == "**" {
            expression.push_str("(?:/(?-u:.)*)?");
        } else {
            expression.push('/');
            translate_name(name, &mut expression)?;
        }
    }
    Ok(expression + "$")
}

fn translate_name(name: &str, expression: &mut String) -> Result<(), String> {
    let mut chars = name.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' => expression.push_str("(?-u:[^/])*"),
            '?' => expression.push_str("[^/]"),
            '[' => expression.push_str(&translate_class(&mut chars)?),
            '\\' => expression.extend(chars.next().map(literal)),
            _ => expression.push_str(&literal(c)),
        }
    }
    Ok(())
}

/// Reads up to the closing `]`. The class also matches its own text, since routers name folders `[id]`.
fn translate_class(chars: &mut Chars) -> Result<String, String> {
    let rest = chars.as_str();
    let start = usize::from(rest.starts_with(['!', '^']));
    let (length, _) = rest[start..].char_indices().skip(1).find(|&(_, c)| c == ']').ok_or("a `[` is never closed")?;
    let (text, after) = rest.split_at(start + length + 1);
    *chars = after.chars();

    let members: Vec<char> = text[start..start + length].chars().collect();
    let mut members = members.as_slice();
    let mut class = String::from(if start == 1 { "^" } else { "" });
    loop {
        members = match *members {
            // A backward range is a name such as `[user-id]`, and stands for its three characters.
            [low, '-', high, ref others @ ..] if low <= high => {
                class += &format!("{}-{}", literal(low), literal(high));
                others
            }
            [only, ref others @ ..] => {
                class += &literal(only);
                others
            }
            [] => return Ok(format!(r"(?:[[{class}]&&[^/]]|\[{})", regex::escape(text))),
        };
    }
}

fn literal(c: char) -> String {
    regex::escape(c.encode_utf8(&mut [0; 4]))
}
