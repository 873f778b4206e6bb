//! Command lines in the peers' style, read from a table.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use crate::job::Job;

/// Files of arguments that name one another.
const RESPONSE_FILE_DEPTH: u32 = 16;

/// A row of a table.
pub struct Flag<State> {
    /// The spellings joined by `|`, and then one word for each value: `-fvk-b-shift N SPACE`.
    usage: &'static str,
    help: &'static str,
    apply: fn(&mut State, &[&str]) -> Applied,
    /// A bit for each character that follows the `-` of a spelling. Every word meets every row, and few start as it does.
    initials: u128,
}

pub const fn flag<State>(
    usage: &'static str,
    help: &'static str,
    apply: fn(&mut State, &[&str]) -> Applied,
) -> Flag<State> {
    let (row, mut initials, mut at) = (usage.as_bytes(), 0, 1);
    while at < row.len() {
        if at == 1 || row[at - 2] == b'|' {
            initials |= 1 << row[at];
        }
        at += 1;
    }
    Flag { usage, help, apply, initials }
}

pub type Applied = Result<(), String>;

/// The help of a flag that is accepted because ignoring it changes nothing that a host can observe.
pub const NO_EFFECT: &str = "No effect";

/// One peer's command line.
pub struct Dialect<State: 'static> {
    pub name: &'static str,
    pub flags: &'static [Flag<State>],
    pub job: fn(&mut State) -> &mut Job,
    pub takes_slashes: bool,
}

impl<State> Flag<State> {
    fn value_count(&self) -> usize {
        self.usage.bytes().filter(|&byte| byte == b' ').count()
    }

    /// The length of the spelling that `word`, without its `-`, starts with. Only a lone value may be joined to it.
    fn matches(&self, word: &str) -> Option<usize> {
        let (row, initial) = (self.usage.as_bytes(), *word.as_bytes().first()?);
        if self.initials & 1 << (initial % 128) == 0 {
            return None;
        }
        let mut longest = None;
        for start in 1..row.len() {
            if row[start] == initial && (start == 1 || row[start - 2] == b'|') && !row[..start].contains(&b' ') {
                let name = row[start..].split(|byte| matches!(byte, b'|' | b' ')).next()?;
                if word.as_bytes().starts_with(name) && (word.len() == name.len() || self.value_count() == 1) {
                    longest = longest.max(Some(name.len()));
                }
            }
        }
        longest
    }

    fn apply<'w>(
        &self,
        state: &mut State,
        flag: &str,
        joined: &'w str,
        rest: &mut impl Iterator<Item = &'w str>,
    ) -> Applied {
        let joined = Some(joined.strip_prefix('=').unwrap_or(joined)).filter(|_| !joined.is_empty());
        let values: Vec<_> = joined.into_iter().chain(rest).take(self.value_count()).collect();
        if values.len() < self.value_count() {
            return Err(format!("`{flag}` lacks a value: it is written `{}`", self.usage));
        }
        (self.apply)(state, &values).map_err(|problem| format!("`{flag}`: {problem}"))
    }

    fn help(&self) -> String {
        format!("  {}\n      {}\n", self.usage.replace('|', ", "), self.help)
    }
}

/// The row with the longest spelling that `word` starts with, and that length.
fn find<'t, State>(table: &'t [Flag<State>], word: &str) -> Option<(usize, &'t Flag<State>)> {
    table.iter().filter_map(|flag| Some((flag.matches(word)?, flag))).max_by_key(|found| found.0)
}

impl<State> Dialect<State> {
    pub fn read(&self, args: &[OsString], state: &mut State) -> Applied {
        let mut words = Vec::new();
        for arg in args {
            let word = arg.to_str().ok_or_else(|| format!("the argument `{}` is not Unicode", arg.display()))?;
            expand(word, 0, &mut words)?;
        }
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let is_slashed = self.takes_slashes && word.starts_with('/') && !Path::new(word).exists();
            if word == "--" {
                (self.job)(state).inputs.extend(words.by_ref().map(Into::into));
            } else if !(word.starts_with('-') || is_slashed) || !self.read_flag(word, &mut words, state)? {
                if word.starts_with('-') {
                    return Err(format!(
                        "`{word}` is not a flag that verlan supports; `verlan {} -help` lists them",
                        self.name
                    ));
                }
                (self.job)(state).inputs.push(word.into());
            }
        }
        Ok(())
    }

    /// Says whether the word is a known flag.
    fn read_flag<'w>(
        &self,
        word: &'w str,
        rest: &mut impl Iterator<Item = &'w str>,
        state: &mut State,
    ) -> Result<bool, String> {
        let name = &word[1..];
        let (own, shared) = (find(self.flags, name), find(crate::shared_flags::FLAGS, name));
        match (own, shared) {
            (Some((length, flag)), _) if shared.is_none_or(|other| other.0 <= length) => {
                flag.apply(state, word, &name[length..], rest)?;
            }
            (_, Some((length, flag))) => flag.apply((self.job)(state), word, &name[length..], rest)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn help(&self) -> String {
        let rows = self.flags.iter().map(Flag::help).chain(crate::shared_flags::FLAGS.iter().map(Flag::help));
        format!("Usage: verlan {} [FLAGS] [@FILE] FILE...\n\n{}", self.name, rows.collect::<String>())
    }
}

/// Appends a word, or for `@file` the words in that file.
fn expand(word: &str, depth: u32, words: &mut Vec<String>) -> Applied {
    let Some(path) = word.strip_prefix('@') else {
        words.push(word.to_owned());
        return Ok(());
    };
    if depth >= RESPONSE_FILE_DEPTH {
        return Err(format!(
            "files of arguments are nested too deeply at `{path}`: the limit is {RESPONSE_FILE_DEPTH}"
        ));
    }
    let bytes = fs::read(path).map_err(|error| format!("cannot read `{path}`: {error}"))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.try_for_each(|line| split_words(line).iter().try_for_each(|word| expand(word, depth + 1, words)))
}

/// Double quotes group. A backslash escapes only a quote, so that Windows paths survive.
fn split_words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            '"' => (quoted, _) = (!quoted, word.get_or_insert_default()),
            _ if character.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

pub fn set<T>(place: &mut T, value: T) -> Applied {
    *place = value;
    Ok(())
}

pub fn push<T>(list: &mut Vec<T>, value: T) -> Applied {
    list.push(value);
    Ok(())
}

pub fn ignore<State>(_: &mut State, _: &[&str]) -> Applied {
    Ok(())
}

pub fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number in the range that fits here"))
}

pub fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        format!("`{text}` is not one of {}", names.join(", "))
    })
}

/// `NAME=VALUE`, or `NAME` with the default value.
pub fn definition(text: &str, default: &str) -> (String, String) {
    let (name, value) = text.split_once('=').unwrap_or((text, default));
    (name.to_owned(), value.to_owned())
}
