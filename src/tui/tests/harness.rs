//! A browser whose jobs are answered from a few texts in memory, when the test says so. Screens
//! then change only when the browser does, not when ranking does.

use std::collections::VecDeque;
use std::sync::Arc;

use crossbeam_channel::{Receiver, unbounded};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};
use tempfile::TempDir;

use crate::config::Config;
use crate::engine::history::Version;
use crate::engine::insight::{Annotation, Explainer};
use crate::engine::{
    Activity, Completions, Counts, Engine, Facet, FacetGroup, Hit, IndexEvent, Location, MatchKind,
    Options, Place, Preview, Signal, Totals,
};
use crate::syntax::{DefinitionKind, Document, Language, Outline};
use crate::text::{Cancel, Span};
use crate::tui::event::{Effect, Event, Gesture};
use crate::tui::jobs::{self, EachFile, Outlines, Page, Progress, Values};
use crate::tui::listing::Listing;
use crate::tui::request::{Job, Tools, Work, reply};
use crate::tui::state::{IndexedOutline, LineInsight, ListItem, Marks, Quote, Row, State};
use crate::tui::update::update;
use crate::tui::workers::Workers;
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
    pub jobs: VecDeque<Work>,
    /// Those that are not jobs.
    pub effects: Vec<Effect>,
    explainer: Explainer,
    /// They run the jobs that the texts in memory do not answer.
    tools: Tools,
    events: Receiver<Event>,
    /// If there is one, they run every job.
    folder: Option<TempDir>,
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
        let (sender, events) = unbounded();
        let mut harness = Harness {
            state: State::new(preferences, vec![file("", "").0], totals.clone()),
            files: files.iter().map(|(path, text)| file(path, text)).collect(),
            jobs: VecDeque::new(),
            effects: Vec::new(),
            explainer: Explainer::default(),
            tools: Workers::new(&Arc::new(Engine::without_roots()), &sender).tools(),
            events,
            folder: None,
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
        let mut harness = Harness::new(files, width, height);
        harness.state.index.roots = engine.roots();
        harness.tools.engine = engine.clone();
        harness.folder = Some(folder);
        harness.settle(Event::Index(IndexEvent::Changed, engine.totals()));
        harness
    }

    pub fn send(&mut self, event: Event) {
        for effect in update(&mut self.state, event) {
            match effect {
                Effect::Work(job) => self.jobs.push_back(job),
                Effect::CancelQuery | Effect::CancelJob(_) => {}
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
            let mut line = String::new();
            let mut column = 0;
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += cells::width(cell.symbol());
            }
            screen = screen + line.trim_end() + "\n";
        }
        screen
    }

    pub fn selected(&self) -> String {
        let location = self.state.results.selected().unwrap();
        format!("{}:{}", location.place.relative.display(), location.line)
    }

    pub fn answer(&mut self, work: Work) {
        let from_memory = self
            .folder
            .is_none()
            .then(|| self.answer_from_memory(&work))
            .flatten();
        let events = from_memory.unwrap_or_else(|| {
            work.run(&mut self.tools, &Cancel::default());
            self.events.try_iter().collect()
        });
        events.into_iter().for_each(|event| self.send(event));
    }

    fn answer_from_memory(&self, work: &Work) -> Option<Vec<Event>> {
        fn to<J: Job>(work: &Work, answer: impl FnOnce(&J) -> J::Answer) -> Option<Vec<Event>> {
            let job = work.job.downcast_ref()?;
            Some(vec![reply::<J>(work.generation, answer(job), true)])
        }
        let cancel = &Cancel::default();
        let quotes = || {
            self.hits()
                .into_iter()
                .map(|hit| Quote::of_hit(Arc::new(hit)))
                .collect()
        };
        let answers = [
            to::<jobs::Search>(work, |job| Some(self.page(job))),
            to::<jobs::Count>(work, |_| self.counts()),
            to::<jobs::MarkAll>(work, |_| Box::new(Marks::of_lines(quotes()))),
            to::<jobs::Navigate>(work, |_| Err("not on disk".into())),
            to::<jobs::Describe>(work, |_| Vec::new()),
            to::<jobs::Complete>(work, |job| Completions {
                span: job.text[..job.caret]
                    .rfind(':')
                    .map_or(0, |colon| colon + 1)..job.caret,
                choices: vec!["go".into(), "gomod".into()],
            }),
            to::<jobs::ReadPreview>(work, |job| {
                let document = self.document(&job.location.place).ok_or("it is gone")?;
                Ok(Preview {
                    matches: self.matches(&document),
                    document,
                    highlighted: 0..usize::MAX,
                    substitutions: Vec::new(),
                    version: Version::Working,
                    numbers: Vec::new(),
                    comparison: None,
                })
            }),
            to::<jobs::Explain>(work, |job| {
                let found =
                    self.explainer
                        .explain(&job.place.absolute, &job.document, job.line, cancel);
                LineInsight::new(
                    job.place.clone(),
                    job.document.language,
                    job.line,
                    found.unwrap(),
                )
            }),
            self.of_each::<Outlines>(work, |_, document| {
                IndexedOutline::new(Outline::of(document, None).into()).into()
            }),
            self.of_each::<Values>(work, |place, document| {
                Annotation::all(
                    document,
                    &self.explainer.constants(&place.absolute, document, cancel),
                )
            }),
        ];
        answers.into_iter().flatten().next()
    }

    fn of_each<Q: jobs::FileQuestion>(
        &self,
        work: &Work,
        fact: impl Fn(&Place, &Document) -> Q::Fact,
    ) -> Option<Vec<Event>> {
        let job: &EachFile<Q> = work.job.downcast_ref()?;
        let answer = |place: &Place| {
            let document = self.document(place).unwrap_or_else(|| file("", "").1);
            reply::<EachFile<Q>>(
                work.generation,
                Some((place.absolute.clone(), fact(place, &document), 1)),
                false,
            )
        };
        Some(job.places.iter().map(answer).collect())
    }

    fn document(&self, place: &Place) -> Option<Arc<Document>> {
        Some(
            self.files
                .iter()
                .find(|(known, _)| known == place)?
                .1
                .clone(),
        )
    }

    fn page(&self, job: &jobs::Search) -> Page {
        let mut hits = self.hits();
        if job.listing != Listing::Passages {
            let lines = hits
                .into_iter()
                .map(|hit| ListItem::new(Row::Line(Arc::new(hit.into_best_line()))));
            return Page::new(Arc::new(lines.collect()), Progress::Exhausted);
        }
        let is_full = |count: &usize| job.shape.shortfall(&hits[..*count]) == 0;
        let enough = (job.count..hits.len()).find(is_full);
        hits.truncate(enough.unwrap_or(usize::MAX));
        Page {
            files_read: self.files.len(),
            ..Page::new(
                ListItem::passages(hits),
                enough.map_or(Progress::Exhausted, |_| Progress::Paused),
            )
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
