//! Preprocesses the library and regroups it under the keys that `verlan_base::CoreLibrary` describes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use bumpalo::Bump;
use verlan_base::options::Language;
use verlan_base::{CoreLibrary, Options, Span};
use verlan_syntax::ast::{Decl, DeclKind, Expr, ExprKind};
use verlan_syntax::{FileSystem, Name, Session};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=library");
    let (arena, options) = (Bump::new(), Options::default());
    let session = Session::new(&arena, &options, &Disk);
    let root = session.open(Path::new("library/core.slang")).expect("the library's root file");
    let expanded = session.preprocess_file(root, Language::Slang, false);
    let text: &str =
        expanded.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").leak();

    let mut index = Index { session: &session, text, pieces: BTreeMap::new() };
    session.parse_core(text, 0).iter().for_each(|decl| index.add(decl));
    report_errors(&session, text);
    index.write(&PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")))
}

fn collect_bodies(decl: &Decl, bodies: &mut Vec<Span>) {
    match decl.kind {
        DeclKind::Function(function) | DeclKind::Constructor(function) | DeclKind::Accessor(function) => {
            bodies.extend(function.body.map(|body| body.span));
        }
        DeclKind::Struct { members: Some(members), .. }
        | DeclKind::Interface { members, .. }
        | DeclKind::Subscript { accessors: members, .. }
        | DeclKind::Property { accessors: members, .. } => members.iter().for_each(|it| collect_bodies(it, bodies)),
        _ => {}
    }
}

/// Without the blanks beside separators, outside strings.
fn compact(source: &str) -> String {
    let (mut text, mut is_quoted) = (String::new(), false);
    for (at, character) in source.char_indices() {
        is_quoted ^= character == '"';
        let sides = || [text.chars().next_back(), source[at + 1..].chars().next()];
        let is_spare = |sides: [Option<char>; 2]| {
            sides != [Some(':'); 2] && sides.into_iter().flatten().any(|side| "{}();,:".contains(side))
        };
        if is_quoted || character != ' ' || !is_spare(sides()) {
            text.push(character);
        }
    }
    text
}

struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

fn report_errors(session: &Session, expanded: &str) {
    let sources = session.sources();
    for diagnostic in session.diagnostics.take_since(0) {
        let start = diagnostic.span.start;
        let place = match sources.file_at(diagnostic.span).map(|file| sources.file(file)) {
            Some(file) => format!("{}:{}", file.path.display(), file.line_number(start)),
            None => format!("at `{:.100}`", expanded[start as usize..].replace('\n', " ")),
        };
        println!("cargo::error={place}: {}", diagnostic.message);
    }
}

struct Index<'a> {
    session: &'a Session<'a>,
    text: &'a str,
    pieces: BTreeMap<String, Vec<Group<'a>>>,
}

/// Declarations of one name, and the head of the extension or namespace around them, if any.
struct Group<'a> {
    head: Option<&'a str>,
    decls: Vec<String>,
}

impl<'a> Index<'a> {
    fn add(&mut self, decl: &Decl) {
        let name = self.name(decl.name.name);
        let source = self.source(decl.span);
        let head = source.split('{').next().unwrap_or(source).trim_end();
        match decl.kind {
            DeclKind::Namespace { members } => {
                self.group(name.into(), Some(head));
                self.add_members(name, head, members);
            }
            DeclKind::Extension { target, bases, members } => {
                let owner = self.owner(decl, target);
                if !bases.is_empty() {
                    self.group(format!("{owner}.:"), Some(head));
                }
                self.add_members(owner, self.source(Span { end: target.span.end, ..decl.span }), members);
            }
            _ => self.add_to(name.into(), None, decl),
        }
    }

    fn add_members(&mut self, owner: &str, head: &'a str, members: &[Decl]) {
        for member in members {
            self.add_to(format!("{owner}.{}", self.name(member.name.name)), Some(head), member);
        }
    }

    fn add_to(&mut self, key: String, head: Option<&'a str>, decl: &Decl) {
        // A variable's span ends with its declarator, since others may follow it.
        let ending = if matches!(decl.kind, DeclKind::Variable(_)) { ";" } else { "" };
        let source = self.measured(decl) + ending;
        self.group(key, head).decls.push(source);
    }

    /// A declaration with each function body in it as `@LENGTH{..}`, so that parsing it need not lex those.
    fn measured(&self, decl: &Decl) -> String {
        let (mut bodies, mut text, mut start) = (Vec::new(), String::new(), decl.span.start);
        collect_bodies(decl, &mut bodies);
        for body in bodies {
            let code = compact(self.source(body));
            let head = self.source(Span { start, end: body.start });
            _ = write!(text, "{}@{}{code}", compact(head), code.len());
            start = body.end;
        }
        text + self.source(Span { start, ..decl.span })
    }

    fn group(&mut self, key: String, head: Option<&'a str>) -> &mut Group<'a> {
        let groups = self.pieces.entry(key).or_default();
        if groups.last().is_none_or(|last| last.head != head) {
            groups.push(Group { head, decls: Vec::new() });
        }
        groups.last_mut().expect("a group was just added")
    }

    fn owner(&self, extension: &Decl, target: &Expr) -> &'a str {
        let is_parameter =
            |name| extension.generics.iter().flat_map(|list| list.params).any(|each| each.name.name == name);
        match target.kind {
            ExprKind::Generic { base, .. } => self.owner(extension, base),
            ExprKind::Name(name) if is_parameter(name) => "",
            ExprKind::Name(name) => self.name(name),
            _ => panic!("`{}` cannot be indexed: extend a type by its plain name", self.source(target.span)),
        }
    }

    fn name(&self, name: Name) -> &'a str {
        self.session.names.text(name)
    }

    fn source(&self, span: Span) -> &'a str {
        &self.text[span.start as usize..span.end as usize]
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        let (mut text, mut keys, mut starts) = (String::new(), String::new(), vec![[0, 0]]);
        for (key, groups) in &self.pieces {
            keys.push_str(key);
            for Group { head, decls } in groups {
                let decls = decls.join("\n");
                text.push_str(
                    &head.map_or_else(|| format!("{decls}\n"), |head| format!("{}{{\n{decls}\n}}\n", compact(head))),
                );
            }
            starts.push([keys.len(), text.len()]);
        }
        let mut by_hash: Vec<_> =
            self.pieces.keys().zip(0..).map(|(key, number)| [CoreLibrary::hash(key), number]).collect();
        by_hash.sort_unstable();
        fs::write(folder.join("library.slang"), text)?;
        fs::write(folder.join("keys.txt"), keys)?;
        fs::write(folder.join("starts.rs"), format!("{starts:?}"))?;
        fs::write(folder.join("by_hash.rs"), format!("{by_hash:?}"))
    }
}
