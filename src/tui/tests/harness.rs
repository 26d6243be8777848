//! A browser whose jobs are answered from a few texts in memory, when the test says so. Screens
//! then change only when the browser does, not when ranking does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, unbounded};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};
use tempfile::TempDir;

use crate::config::Config;
use crate::engine::history::Version;
use crate::engine::insight::{Annotation, Explainer};
use crate::engine::*;
use crate::syntax::{DefinitionKind, Document, Language, Outline};
use crate::text::{Cancel, Span};
use crate::tui::event::{Effect, Event, Gesture, Job, Page, Progress};
use crate::tui::git_jobs::GitEvent;
use crate::tui::jobs::JobRunner;
use crate::tui::state::{
    FilteredOutline, IndexedOutline, Item, LineInsight, Listing, Marks, Row, State,
};
use crate::tui::update::update;
use crate::tui::{Preferences, cells, view};

const KETTLE: &str = "package kitchen

// A Kettle holds water.
type Kettle struct {
\twater int
}

// boil heats the water until the lid rattles,
// and then a little longer.
func boil(k *Kettle) error {
\tif k.water == 0 {
\t\treturn errDry
\t}
\treturn nil
}
";
const TEA: &str = "package tea

func brew(k *Kettle) {
\tif boil(k) == nil { // a long remark, which runs on well past the edge of a narrow pane
\t\tsteep()
\t}
}
";

pub struct Harness {
    pub state: State,
    pub files: Vec<(Place, Arc<Document>)>,
    /// Not yet answered.
    pub jobs: VecDeque<Job>,
    /// Those that are not jobs.
    pub effects: Vec<Effect>,
    explainer: Explainer,
    /// Answers in place of the texts in memory.
    real: Option<(JobRunner, Receiver<Event>, TempDir)>,
}

impl Harness {
    pub fn kitchen(width: u16, height: u16) -> Harness {
        let long = format!(
            "func simmer() {{\n{}\tboil(pot)\n}}\n",
            "\twait()\n".repeat(70)
        );
        let files = [
            ("kitchen/kettle.go", KETTLE),
            ("drinks/hot/tea.go", TEA),
            ("soup.go", &long),
        ];
        Harness::new(&files, width, height)
    }

    pub fn new(files: &[(&str, &str)], width: u16, height: u16) -> Harness {
        let totals = Totals {
            files: files.len(),
            ..Totals::default()
        };
        let preferences = Preferences::new(&Config::default()).unwrap();
        let mut harness = Harness {
            state: State::new(preferences, vec!["home".into()], totals.clone()),
            files: files.iter().map(|(path, text)| file(path, text)).collect(),
            jobs: VecDeque::new(),
            effects: Vec::new(),
            explainer: Explainer::default(),
            real: None,
        };
        harness.send(Event::Resize(Size::new(width, height)));
        harness.send(Event::Index(
            IndexEvent::Activity(Activity::Watching),
            totals,
        ));
        harness.settle(Event::Tick);
        harness
    }

    /// One whose jobs the real engine answers, from these files on disk.
    pub fn on_disk(files: &[(&str, &str)], width: u16, height: u16) -> Harness {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("home");
        for (path, text) in files {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            std::fs::write(root.join(path), text).unwrap();
        }
        let engine = Arc::new(Engine::open(&[root], Options { cache: None }).unwrap());
        engine.refresh(&|_| {});
        let (sender, events) = unbounded();
        let mut harness = Harness::new(files, width, height);
        harness.real = Some((
            JobRunner::new(&engine, &sender, &Arc::new(RefWatch::new(|| {}))),
            events,
            folder,
        ));
        harness.settle(Event::Index(IndexEvent::Changed, engine.totals()));
        harness
    }

    pub fn send(&mut self, event: Event) {
        for effect in update(&mut self.state, event) {
            match effect {
                Effect::Work(job) => self.jobs.push_back(job),
                other => self.effects.push(other),
            }
        }
    }

    /// Sends an event and answers every job that follows from it.
    pub fn settle(&mut self, event: Event) -> &mut Harness {
        self.send(event);
        while let Some(job) = self.jobs.pop_front() {
            self.answer(job);
        }
        self
    }

    /// Presses keys, written as in the configuration with spaces between.
    pub fn press(&mut self, keys: &str) -> &mut Harness {
        for key in keys.split(' ') {
            self.settle(Event::Key(key.parse().unwrap()));
        }
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Harness {
        self.settle(Event::Paste(text.into()))
    }

    /// Points at the last place on screen where `text` stands.
    pub fn point(&mut self, gesture: Gesture, text: &str) -> &mut Harness {
        let screen = self.screen();
        let before = &screen[..screen.rfind(text).expect(&screen)];
        let column = cells::width(before.rsplit('\n').next().unwrap());
        let at = Position::new(column as u16, before.matches('\n').count() as u16);
        self.settle(Event::Mouse(gesture, at))
    }

    pub fn change(&mut self, path: &str, text: &str) -> &mut Harness {
        let changed = file(path, text);
        match self.files.iter_mut().find(|(place, _)| *place == changed.0) {
            Some(old) => *old = changed,
            None => self.files.insert(0, changed),
        }
        self.settle(Event::Index(
            IndexEvent::Changed,
            self.state.index.totals.clone(),
        ))
    }

    pub fn cells(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(self.state.size.into());
        self.state.targets = view::draw(&self.state, &mut buffer).targets;
        buffer
    }

    pub fn screen(&mut self) -> String {
        let buffer = self.cells();
        let mut screen = String::new();
        for row in buffer.content.chunks(buffer.area.width.into()) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += cells::width(cell.symbol());
            }
            screen = screen + line.trim_end() + "\n";
        }
        screen
    }

    pub fn selected(&self) -> String {
        let location = &self.state.results.selected().unwrap().location;
        format!("{}:{}", location.place.relative.display(), location.line)
    }

    pub fn answer(&mut self, job: Job) {
        if let Some((runner, events, _)) = &mut self.real {
            runner.run(job, &Cancel::default()).unwrap();
            return Vec::from_iter(events.try_iter())
                .into_iter()
                .for_each(|event| self.send(event));
        }
        match job {
            Job::CancelAll
            | Job::Ask(..)
            | Job::Navigate(_, None)
            | Job::Unfold(..)
            | Job::Annotate(..)
            | Job::CountMatches(..) => {}
            Job::AskGit(generation, _) => self.send(Event::Git(GitEvent::Answered(
                generation,
                Err("there is no git".into()),
            ))),
            Job::Describe(generation, _) => self.send(Event::Described(generation, Vec::new())),
            Job::Navigate(generation, _) => {
                self.send(Event::Navigated(generation, Err("not on disk".into())))
            }
            Job::Search(job) if job.listing != Listing::Passages => {
                let lines = self
                    .hits()
                    .into_iter()
                    .map(|hit| Item::new(hit.into_best_line(), Row::Line));
                let page = Page::new(Arc::new(lines.collect()), Progress::Exhausted);
                self.send(Event::Found(job.generation, page));
            }
            Job::FilterOutline(generation, outline, filter) => {
                let filtered = FilteredOutline::new(outline, filter);
                self.send(Event::OutlineFiltered(generation, filtered));
            }
            Job::MarkAll(generation, _, listed) => {
                let lines = self.hits().into_iter().map(Arc::new).collect();
                self.send(Event::Marked(generation, Marks::of_all(lines, &listed)));
            }
            Job::ReadPassages(destination, hits, _) => {
                self.send(Event::Perform(Effect::Export(destination, hits)))
            }
            Job::Search(job) => {
                let mut hits = self.hits();
                let is_full = |count: &usize| job.shape.shortfall(&hits[..*count]) == 0;
                let enough = (job.count..hits.len()).find(is_full);
                hits.truncate(enough.unwrap_or(usize::MAX));
                let page = Page {
                    diagnostics: Vec::new(),
                    read_as: Default::default(),
                    items: Item::passages(hits),
                    total: None,
                    progress: enough.map_or(Progress::Exhausted, |_| Progress::Paused),
                    files_read: self.files.len(),
                    took: Duration::from_micros(1200),
                };
                self.send(Event::Found(job.generation, page));
            }
            Job::Count(generation, ..) => self.send(Event::Counted(generation, self.counts())),
            Job::Complete(generation, text, caret) => {
                let completions = Completions {
                    span: text[..caret].rfind(':').map_or(0, |colon| colon + 1)..caret,
                    choices: vec!["go".into(), "gomod".into()],
                };
                self.send(Event::Completed(generation, completions));
            }
            Job::Preview(generation, place, ..) => {
                let found = self.files.iter().find(|(known, _)| *known == place);
                let preview = found.map(|(_, document)| Preview {
                    document: document.clone(),
                    matches: self.matches(document),
                    highlighted: 0..usize::MAX,
                    substitutions: Vec::new(),
                    version: Version::Working,
                });
                self.send(Event::Previewed(
                    generation,
                    preview.ok_or("it is gone".into()),
                ));
            }
            Job::Evaluate(generation, paths) => {
                for (place, document) in self.files.clone() {
                    if paths.contains(&place.absolute) {
                        let constants = self.explainer.constants(
                            &place.absolute,
                            &document,
                            &Cancel::default(),
                        );
                        let values = Annotation::all(&document, &constants);
                        self.send(Event::Evaluated(generation, place.absolute, values));
                    }
                }
            }
            Job::Explain(generation, place, document, line) => {
                let found = self
                    .explainer
                    .explain(&place.absolute, &document, line, &Cancel::default())
                    .unwrap();
                let line_insight = LineInsight::new(place, document.language, line, found);
                self.send(Event::Explained(generation, line_insight));
            }
            Job::Outline(generation, paths) => {
                for (place, document) in self.files.clone() {
                    if paths.contains(&place.absolute) {
                        self.send(Event::Outlined(
                            generation,
                            place.absolute,
                            IndexedOutline::new(Outline::of(&document, None).into()).into(),
                        ));
                    }
                }
            }
        }
    }

    /// The query's first word is looked for as it is, after any filter name.
    fn matches(&self, document: &Document) -> Vec<Span> {
        let first = self
            .state
            .prompt
            .text()
            .split_whitespace()
            .next()
            .unwrap_or("\0");
        let word = first
            .rsplit(':')
            .find(|piece| !piece.is_empty())
            .unwrap_or(first);
        let starts = memchr::memmem::find_iter(&document.text, word);
        starts.map(|start| start..start + word.len()).collect()
    }

    /// One for each matching line that is not a comment. Those in `tea.go` have a copy.
    fn hits(&self) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (place, document) in &self.files {
            let matches = self.matches(document);
            let mut firsts = matches.clone();
            firsts.dedup_by_key(|found| document.line_of(found.start));
            for found in firsts {
                let line = document.line_of(found.start);
                if document.line(line).starts_with(b"//") {
                    continue;
                }
                let location = Location {
                    place: place.clone(),
                    line,
                    offset: found.start as u64,
                    start_line: line.saturating_sub(2).max(1),
                    end_line: (line + 2).min(*document.lines().end()),
                };
                let copy = place.relative.ends_with("tea.go").then(|| Location {
                    place: file("vendor/tea.go", "").0,
                    ..location.clone()
                });
                let signal = |name, points| Signal { name, points };
                hits.push(Hit {
                    hunk: None,
                    note: None,
                    missing: Vec::new(),
                    lines: (location.start_line..=location.end_line)
                        .map(|line| document.excerpt(line, &matches, 240))
                        .collect(),
                    language: document.language,
                    kind: if line > 70 {
                        MatchKind::Typo
                    } else {
                        MatchKind::Exact
                    },
                    defines: document
                        .line(line)
                        .starts_with(b"func")
                        .then_some(DefinitionKind::Function),
                    score: 2.5,
                    signals: vec![signal("whole word", 3.0), signal("test file", -0.5)],
                    copies: copy.into_iter().collect(),
                    location,
                });
            }
        }
        hits
    }

    fn counts(&self) -> Counts {
        let matching = |(_, document): &&(Place, Arc<Document>)| !self.matches(document).is_empty();
        let files = self.files.iter().filter(matching).count();
        let facet = |group, label: &str, files, filter: &str| Facet {
            group,
            label: label.into(),
            files,
            filter: format!("{filter}:{label}"),
        };
        let mut counts = Counts {
            files,
            is_complete: true,
            ..Counts::default()
        };
        if files == 0 {
            counts.looser = vec![("boil".into(), 3)];
        } else {
            counts.facets = vec![
                facet(FacetGroup::Repository, "home", files, "repo"),
                facet(FacetGroup::Folder, "kitchen/", 1, "file"),
                facet(FacetGroup::Folder, "drinks/", 1, "file"),
                facet(FacetGroup::Language, "go", files, "lang"),
                facet(FacetGroup::Spelling, "boil", files, "word"),
            ];
        }
        counts
    }
}

fn file(path: &str, text: &str) -> (Place, Arc<Document>) {
    let place = Place {
        repo: "home".into(),
        relative: path.into(),
        shown: path.into(),
        absolute: format!("/no-such-folder/home/{path}").into(),
    };
    let document = Document::of_text(Language::of_path(path.as_bytes()), text);
    (place, Arc::new(document))
}
