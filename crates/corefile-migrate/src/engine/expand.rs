//! Builds the program: parses each source, and expands snippets and imports within the limits.

use corefile_syntax::{self as syntax, ErrorKind, Item, SyntaxError, Word, glob};
use rustc_hash::FxHashMap;

use super::growth::Growth;
use super::program::{Line, Program, Server, Stanza, is_variable, lines};
use super::{Imported, Job, Role};
use crate::catalog::{self, Plugin, spans};
use crate::check::{Effect, Key, Problem};
use crate::error::Error;
use crate::release::Releases;

/// CoreDNS's own limits, where it has them.
const MAX_SNIPPET_IMPORTS: usize = 10_000;
const MAX_FILE_IMPORTS: usize = 100_000;

type Words<'a> = &'a [Word<'a>];
type Sources<'a> = Vec<(usize, &'a Vec<Word<'a>>)>;

pub fn expand<'a>(job: &'a Job<'a>, sources: &'a [Vec<Word<'a>>]) -> Result<Program<'a>, Error> {
    let mut expander = Expander {
        job,
        sources,
        program: Program::default(),
        snippets: FxHashMap::default(),
        importing: Vec::new(),
        reached: vec![false; sources.len()],
        root: 0,
        snippet_imports: 0,
        earlier_file_imports: 0,
        growth: Growth::new(sources),
    };
    let of_role = |role| sources.iter().enumerate().filter(move |(source, _)| job.sources[*source].role == role);
    for (root, words) in of_role(Role::Corefile) {
        expander.start(root);
        expander.importing = vec![words];
        expander.top_level(words)?;
    }
    expander.fragments(of_role(Role::Servers).collect(), of_role(Role::Directives).collect())?;
    expander.program.words = expander.growth.finish(&mut expander.program.servers)?;
    Ok(expander.program)
}

struct Expander<'a> {
    job: &'a Job<'a>,
    sources: &'a [Vec<Word<'a>>],
    program: Program<'a>,
    snippets: FxHashMap<&'a str, Words<'a>>,
    /// What is being expanded, outermost first.
    importing: Vec<Words<'a>>,
    reached: Vec<bool>,
    root: usize,
    snippet_imports: usize,
    /// How many of the program's imports of files belong to earlier roots.
    earlier_file_imports: usize,
    growth: Growth<'a>,
}

impl<'a> Expander<'a> {
    fn start(&mut self, root: usize) {
        (self.root, self.snippet_imports) = (root, 0);
        self.earlier_file_imports = self.program.file_imports.len();
        self.snippets.clear();
    }

    /// Reads what nothing has imported as parts of one Corefile that is not at hand.
    fn fragments(&mut self, mut servers: Sources<'a>, mut directives: Sources<'a>) -> Result<(), Error> {
        servers.retain(|(source, _)| !self.reached[*source]);
        let Some(&(root, _)) = servers.iter().chain(&directives).next() else { return Ok(()) };
        self.start(root);
        let known = self.program.servers.len();
        for (source, words) in servers {
            if !self.reached[source] {
                self.importing = vec![words];
                self.top_level(words)?;
            }
        }
        let mut unseen = self.program.servers[known..]
            .iter()
            .flat_map(Key::all)
            .filter(|key| key.zone == "." && key.port() == Some(53))
            .map(|key| key.word)
            .collect::<Vec<_>>();
        directives.retain(|(source, _)| !self.reached[*source]);
        let mut server = Server { incomplete: true, ..self.server() };
        for &(_, words) in &directives {
            self.importing = vec![words];
            // Lines from several files must not be edited as one block.
            self.body(words, (directives.len() > 1).then_some(words), &mut server)?;
            unseen.extend(words.first());
        }
        let message = "This joins a Corefile that was not supplied, which may have the same zone or plugin already. Give that Corefile too.";
        self.program.problems.extend(
            unseen.into_iter().map(|word| Problem::said(word, Effect::Unknown, "corefile-not-supplied", message)),
        );
        self.program.servers.extend((!directives.is_empty()).then_some(server));
        Ok(())
    }

    fn server(&self) -> Server<'a> {
        Server { root: self.root, conditional: self.job.sources[self.root].conditional, ..Server::default() }
    }

    fn top_level(&mut self, words: Words<'a>) -> Result<(), Error> {
        let (items, error) = syntax::items(words);
        if let Some(error) = error {
            return self.syntax_error(words, error);
        }
        for item in items {
            match item {
                Item::Import(at) => drop(self.import(&words[at..at + 2], |this, body| this.top_level(body))?),
                Item::Snippet(snippet) => self.define(&words[snippet.name], &words[snippet.body]),
                Item::Server(written) => {
                    let borrowed = written.directives.last().is_some_and(|last| Some(last.end - 1) == written.close);
                    let (keys, open) = (&words[written.keys], written.open.map(|at| &words[at]));
                    let close = written.close.filter(|_| !borrowed).map(|at| &words[at]);
                    let read_keys = keys.iter().filter(|word| !word.is("")).map(Key::new).collect();
                    let mut server = Server { keys, read_keys, open, close, ..self.server() };
                    server.stanzas.reserve(written.directives.len());
                    for directive in written.directives {
                        self.directive(&words[directive], None, &mut server)?;
                    }
                    self.unbalanced(&server);
                    self.program.servers.push(server);
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &'a Word<'a>, body: Words<'a>) {
        let bare = &name.value[1..name.value.len() - 1];
        self.program.problems.push(Problem::in_span(name, Effect::Unknown, &spans::SNIPPET_READ_AS_SERVER));
        if self.snippets.insert(bare, body).is_some() {
            let message = format!("The snippet `{bare}` is defined twice. Rename or delete one.");
            self.program.problems.push(Problem::said(name, Effect::Conflict, "duplicate-snippet", message));
        }
        for line in lines(body).filter(|line| line[0].is("import") && line.get(1).is_some_and(|word| word.is(bare))) {
            self.program.problems.push(Problem::in_span(&line[0], Effect::Refused, &spans::SNIPPET_IMPORTS_ITSELF));
        }
    }

    fn body(&mut self, words: Words<'a>, import: Option<Line<'a>>, server: &mut Server<'a>) -> Result<(), Error> {
        match syntax::directives(words) {
            Ok(directives) => {
                directives.into_iter().try_for_each(|range| self.directive(&words[range], import, server))
            }
            Err(error) => self.syntax_error(words, error),
        }
    }

    fn directive(&mut self, words: Words<'a>, import: Option<Line<'a>>, server: &mut Server<'a>) -> Result<(), Error> {
        server.conditional |= self.job.sources[words[0].file as usize].conditional;
        server.incomplete |= server.conditional;
        if words[0].is("import") {
            let found = self.import(words, |this, body| this.body(body, import.or(Some(words)), server))?;
            server.incomplete |= !found;
            return Ok(());
        }
        let length = 1 + words[1..]
            .iter()
            .zip(words)
            .take_while(|(word, before)| word.continues(before) && !word.is("{"))
            .count();
        let (plugin, head, incomplete) = (catalog::plugin(&words[0].value), &words[..length], false);
        let mut stanza = Stanza {
            plugin,
            words,
            head,
            import,
            incomplete,
            is_copy: false,
            expanded: Vec::new(),
            options: Vec::new(),
        };
        if nested_import(words, 1).is_some() {
            self.splice(words, 1, &mut stanza)?;
            stanza.options.remove(0);
        } else if length < words.len() {
            stanza.options.extend(lines(&words[length..]));
        }
        stanza.incomplete |= stanza.options.iter().any(|line| is_variable(&line[0].value));
        server.push(stanza);
        Ok(())
    }

    /// Adds `words` to the stanza, expanding the imports from index `from` on.
    fn splice(&mut self, mut words: Words<'a>, mut from: usize, stanza: &mut Stanza<'a>) -> Result<(), Error> {
        loop {
            let (plain, rest) = words.split_at(nested_import(words, from).unwrap_or(words.len()));
            stanza.expanded.extend(plain);
            stanza.options.extend(lines(plain));
            let Some(line) = rest.chunk_by(|before, after| after.continues(before)).next() else { return Ok(()) };
            if line.len() != 2 {
                return self.syntax_error(line, SyntaxError { kind: ErrorKind::ImportArguments, span: line[0].span() });
            }
            self.import_in_plugin(&line[0], stanza);
            let found = self.import(line, |this, body| this.splice(body, 0, stanza))?;
            stanza.incomplete |= !found;
            (words, from) = (&rest[2..], 0);
        }
    }

    /// Old releases hand the line to the plugin, which refuses it unless it passes over unknown lines.
    fn import_in_plugin(&mut self, import: &'a Word<'a>, stanza: &Stanza) {
        let open = |plugin: &&Plugin| {
            plugin.entries_end_at.is_none_or(|end| stanza.options.last().is_none_or(|line| !line[0].is(end)))
        };
        let tolerant = stanza.plugin.filter(open).map_or(Releases::NONE, |plugin| plugin.unknown_ignored);
        for (effect, releases) in [(Effect::Misread, tolerant), (Effect::Refused, !tolerant)] {
            let problem = Problem::in_span(import, effect, &spans::NO_IMPORT_IN_PLUGIN);
            self.program.problems.push(Problem { releases: problem.releases & releases, ..problem });
        }
    }

    /// Calls `read` with each text that the line imports, and says whether they were at hand.
    fn import(
        &mut self,
        line: Line<'a>,
        mut read: impl FnMut(&mut Self, Words<'a>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Some(bodies) = self.resolve(line)? else { return Ok(false) };
        for body in bodies {
            if !body.is_empty() && self.importing.iter().any(|open| std::ptr::eq(*open, body)) {
                let message = format!("`{}` ends up importing itself. Delete this import.", line[1].value);
                self.program.problems.push(Problem::said(&line[0], Effect::Refused, "import-cycle", message));
                continue;
            }
            self.growth.add(body, self.importing.len())?;
            self.importing.push(body);
            read(self, body)?;
            self.importing.pop();
        }
        Ok(true)
    }

    fn resolve(&mut self, line: Line<'a>) -> Result<Option<Vec<Words<'a>>>, Error> {
        let (pattern, problems) = (&*line[1].value, &mut self.program.problems);
        let mut refuse = |span| problems.push(Problem::in_span(&line[0], Effect::Refused, span));
        if let Some(&body) = self.snippets.get(pattern) {
            self.snippet_imports += 1;
            refuse(if line[0].file as usize == self.root { &spans::NO_SNIPPETS } else { &spans::NO_SNIPPETS_IN_FILES });
            if self.snippet_imports == MAX_SNIPPET_IMPORTS + 1 {
                refuse(&spans::TOO_MANY_SNIPPET_IMPORTS);
            }
            return Ok(Some(vec![body]));
        }
        self.program.file_imports.push(&line[1]);
        if self.program.file_imports.len() == self.earlier_file_imports + MAX_FILE_IMPORTS + 1 {
            refuse(&spans::TOO_MANY_FILE_IMPORTS);
        }
        if glob::is_complex(pattern) {
            refuse(&spans::IMPORT_GLOB_REFUSED);
        }
        if pattern == "/dev/null" {
            refuse(&spans::IMPORT_EMPTY_FILE);
            return Ok(Some(Vec::new()));
        }
        let files = match (self.job.resolve)(line[1].file as usize, pattern)? {
            Imported::Sources(files) => files,
            Imported::Folder => {
                problems.push(Problem::in_span(&line[1], Effect::Refused, &spans::IMPORT_MATCHES_FOLDER));
                return Ok(None);
            }
            Imported::NotSupplied => {
                self.program.missing.push(&line[1]);
                return Ok(None);
            }
        };
        for &file in &files {
            self.reached[file] = true;
            if self.job.sources[file].text.is_empty() {
                refuse(&spans::IMPORT_EMPTY_FILE);
            }
        }
        Ok(Some(files.into_iter().map(|file| &self.sources[file][..]).collect()))
    }

    /// CoreDNS reads on past a lost or a spare `}`, and then trips over the next block's zone.
    fn unbalanced(&mut self, server: &Server<'a>) {
        let (at, message) = match (server.keys.iter().find(|key| key.is("}")), server.open, server.close) {
            (Some(spare), ..) => (spare, "This `}` closes nothing. Delete it, or add the `{` that it belongs to."),
            (None, Some(open), None) => {
                (open, "This `{` is not closed before the next server block. Add a `}` where it ends.")
            }
            _ => return,
        };
        let is_zone = |stanza: &Stanza| stanza.plugin.is_none() && stanza.name().value.contains(['.', ':', '(']);
        if server.stanzas.iter().any(is_zone) {
            self.program.broken = true;
            self.program.problems.push(Problem::said(at, Effect::Conflict, "syntax-error", message));
        }
    }

    fn syntax_error(&mut self, words: Words<'a>, error: SyntaxError) -> Result<(), Error> {
        if error.kind == ErrorKind::TooDeep {
            return Err(Error::new(error.to_string()));
        }
        let at = &words[words.partition_point(|word| word.span().end <= error.span.start).min(words.len() - 1)];
        self.program.broken = true;
        self.program.problems.push(Problem::said(at, Effect::Conflict, "syntax-error", error.to_string()));
        Ok(())
    }
}

/// The index of the first `import` that starts a line, from index `from` on.
fn nested_import(words: Words, from: usize) -> Option<usize> {
    (from..words.len()).find(|&at| words[at].is("import") && (at == 0 || !words[at].continues(&words[at - 1])))
}
