//! What each occurrence of a name in one file is: a use, a guess, text, or something else.

use std::iter::Sum;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use super::aliases::{Alias, Renames};
use super::constructors::ConstructorReference;
use super::lexical;
use super::meaning::Meaning;
use super::plain_calls::PlainCalls;
use super::scan::{Scanned, is_whole_name, occurrences};
use super::sites::{Sites, is_function};
use super::target::{UseTarget, Verdict};
use crate::resolve::infer::Resolver;
use crate::resolve::lower::Extent;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Expression, FILE, Kind, Reference, Role, UNKNOWN};
use crate::resolve::unit::{Symbol, Unit};
use crate::resolve::{LeftOut, Site, Workspace};
use crate::syntax::{Context, DefinitionKind, Document};

/// A file's later occurrences are left out.
const MAX_OCCURRENCES: usize = 20_000;

pub struct Use {
    pub site: Site,
    /// The other side, if it is one side of an assignment and that is a name too.
    pub assigned: Vec<Symbol>,
    /// It is a use only if a subtype implements this member with the target.
    pub up_to_subtypes: Option<Symbol>,
}

#[derive(Default)]
pub struct Findings {
    /// With the rows of other things and of text, if those are asked for.
    pub uses: Vec<Use>,
    pub left_out: LeftOut,
    pub aliases: Vec<Alias>,
}

impl Findings {
    pub fn of_unread(files: usize) -> Findings {
        let mut findings = Findings::default();
        findings.left_out.files = files;
        findings
    }
}

impl Sum for Findings {
    fn sum<I: Iterator<Item = Findings>>(all: I) -> Findings {
        all.fold(Findings::default(), |mut sum, next| {
            sum.uses.extend(next.uses);
            sum.left_out += next.left_out;
            sum.aliases.extend(next.aliases);
            sum
        })
    }
}

/// One name of the target, and how to report on it.
pub struct Classifier<'a> {
    pub workspace: &'a Workspace<'a>,
    pub target: &'a UseTarget<'a>,
    pub alias: &'a Alias,
    /// It is the name that was asked about, whose other occurrences are counted.
    pub is_own_name: bool,
    pub is_function: bool,
    pub plain_calls: Option<PlainCalls<'a>>,
    pub lists_all: bool,
    pub follows_assignments: bool,
    /// The definition, which is no row, by its file and its offset there.
    pub definition: Option<(PathBuf, u64)>,
}

/// The file being read.
struct OpenFile<'a> {
    document: Arc<Document>,
    path: PathBuf,
    /// `None` where the file is not parsed.
    resolver: Option<Resolver<'a>>,
    renames: Renames,
}

impl<'a> Classifier<'a> {
    /// A file that can't see the target is only told apart into text and other things.
    pub fn classify(&self, scanned: Scanned, path: PathBuf, can_see: bool) -> Findings {
        let Scanned {
            file,
            document,
            may_parse,
        } = scanned;
        let name = &*self.alias.name;
        let mut offsets = occurrences(&document, name);
        if offsets.len() > MAX_OCCURRENCES {
            offsets.truncate(MAX_OCCURRENCES);
            let shown = path.display();
            self.workspace.report_limit(|| {
                format!("the list is cut: {shown} has `{name}` more than {MAX_OCCURRENCES} times")
            });
        }
        let mut focus = self.worth_parsing(&document, &offsets);
        let ruled_out: Vec<_> = focus
            .extract_if(.., |at| {
                self.is_own_name && self.target.is_no_go_method_at(&document, *at)
            })
            .collect();
        let plain_calls = self.plain_calls.zip(file).filter(|_| can_see);
        let plain = plain_calls.and_then(|(calls, file)| calls.judge(file, &document, &focus));
        let unit = (can_see && may_parse && plain.is_none() && !focus.is_empty())
            .then(|| {
                self.workspace
                    .lowered(file, path.clone(), document.clone(), &focus, Extent::Name)
            })
            .flatten();
        let sites = match &unit {
            Some(unit) => Sites::of_unit(self.workspace, unit),
            None => Sites::new(self.workspace, file, path.clone(), document.clone()),
        };
        let mut open = OpenFile {
            renames: unit.as_deref().map(Renames::of).unwrap_or_default(),
            resolver: unit.map(|unit| Resolver::new(self.workspace, unit)),
            document,
            path,
        };
        let mut findings = Findings::default();
        for at in offsets {
            let offset = open.document.offset + at as u64;
            if self
                .definition
                .as_ref()
                .is_some_and(|(path, start)| *start == offset && *path == open.path)
            {
                continue;
            }
            let (verdict, role, assigned) =
                match plain.clone().filter(|_| focus.binary_search(&at).is_ok()) {
                    Some(Verdict::Other) => (Verdict::Other, Role::Other, Vec::new()),
                    Some(verdict) => (verdict, Role::Call, Vec::new()),
                    None if ruled_out.binary_search(&at).is_ok() => {
                        (Verdict::Other, Role::Other, Vec::new())
                    }
                    None if can_see => self.occurrence(&mut open, at, &mut findings.aliases),
                    None if lexical::is_code(&open.document, &open.path, at) => {
                        (Verdict::Other, Role::Other, Vec::new())
                    }
                    None => (Verdict::Other, Role::Text, Vec::new()),
                };
            let (is_certain, through, up_to_subtypes) = match verdict {
                Verdict::Use {
                    is_certain,
                    through,
                } => (is_certain && self.target.meaning.is_certain, through, None),
                Verdict::UpToSubtypes(member) => {
                    (false, Some(member.qualified_name()), Some(member))
                }
                Verdict::Other if !self.is_own_name => continue,
                Verdict::Other if self.lists_all => (true, None, None),
                Verdict::Other => {
                    findings.left_out.count(role);
                    continue;
                }
            };
            let site = Site {
                role: Some(role),
                through,
                ..sites.at(at, name, is_certain)
            };
            findings.uses.push(Use {
                site,
                assigned,
                up_to_subtypes,
            });
        }
        findings
    }

    /// The occurrences that only a parser can settle.
    fn worth_parsing(&self, document: &Document, offsets: &[usize]) -> Vec<usize> {
        let Some(family) = Family::of(document.language).filter(|_| !offsets.is_empty()) else {
            return Vec::new();
        };
        let is_module = self
            .target
            .symbol()
            .map_or(self.target.meaning.folder.is_some(), |symbol| {
                symbol.id == FILE
            });
        let is_wanted = |&at: &usize| match (document.markup().context_at(at), family) {
            (Context::Comment, _) => false,
            (Context::Code, _) | (Context::String, Family::Python) => true,
            (Context::String, Family::CSharp | Family::Kotlin | Family::Php | Family::Ruby) => true,
            (Context::String, Family::Script | Family::Rust) => {
                is_module || lexical::is_interpolated(document, at)
            }
            (Context::String, _) => is_module,
        };
        offsets.iter().copied().filter(is_wanted).collect()
    }

    /// The symbols are for [`Use::assigned`]. Anything but a use has the role `Other` or `Text`.
    fn occurrence(
        &self,
        open: &mut OpenFile,
        at: usize,
        aliases: &mut Vec<Alias>,
    ) -> (Verdict, Role, Vec<Symbol>) {
        let name = &*self.alias.name;
        let document = open.document.clone();
        let unit = open
            .resolver
            .as_ref()
            .map(|resolver| resolver.focus.clone());
        let is_whole = is_whole_name(&document, at, name);
        let references = unit
            .iter()
            .flat_map(|unit| unit.references_at(at))
            .filter(|_| is_whole);
        let mut best: Option<(Verdict, &Reference)> = None;
        for reference in references {
            let verdict = self.reference(open, reference, aliases);
            if best
                .as_ref()
                .is_none_or(|(known, _)| verdict.order() < known.order())
            {
                best = Some((verdict, reference));
            }
        }
        let (mut verdict, mut role) = match &best {
            Some((verdict, reference)) => (verdict.clone(), reference.role),
            None => self.unreferenced(open, at, is_whole),
        };
        let is_doubtful = unit.as_ref().is_some_and(|unit| unit.is_doubtful(at));
        if verdict == Verdict::Other
            && role != Role::Text
            && is_whole
            && (is_doubtful || self.may_name_field(&document, at))
        {
            verdict = Verdict::GUESS;
            role = lexical::role(&document, at, name, self.is_function);
        }
        let reference = best.map(|(_, reference)| reference);
        let role = match (&verdict, role) {
            (Verdict::Other, Role::Text) => Role::Text,
            (Verdict::Other, _) => Role::Other,
            _ if self.target.constructor().is_some()
                && reference.is_some_and(|reference| {
                    reference.operand != UNKNOWN && reference.role != Role::Read
                }) =>
            {
                Role::Call
            }
            // In a macro's arguments, a function's name may parse as a type's.
            (_, Role::Read | Role::Type)
                if self.is_function
                    && (role == Role::Read || document.language.name() != "typescript") =>
            {
                Role::Value
            }
            _ => role,
        };
        let assigned = match (open.resolver.as_mut(), reference) {
            (Some(resolver), Some(reference)) if self.follows_assignments && role.is_use() => {
                assigned(resolver, reference)
            }
            _ => Vec::new(),
        };
        (verdict, role, assigned)
    }

    fn reference(
        &self,
        open: &mut OpenFile,
        reference: &Reference,
        aliases: &mut Vec<Alias>,
    ) -> Verdict {
        let Some(resolver) = open.resolver.as_mut() else {
            return Verdict::GUESS;
        };
        let unit = resolver.focus.clone();
        if !self.target.can_be_named_by(&unit, reference) {
            return Verdict::Other;
        }
        let found = Meaning::of_reference(resolver, reference);
        let verdict = self.target.judge(resolver, &found);
        // `super` names the base's own member, and never dispatches to an override.
        let is_static = reference
            .receiver
            .is_some_and(|id| matches!(unit[id], Expression::Super(_)));
        if is_static && found.is_certain && !matches!(verdict, Verdict::Use { through: None, .. }) {
            return Verdict::Other;
        }
        let is_target = matches!(verdict, Verdict::Use { through: None, .. });
        if let Some(constructor) = self
            .target
            .constructor()
            .filter(|constructor| constructor.name != self.alias.name || unit.rules().overloads)
        {
            let class = ConstructorReference::of(resolver, reference, &found, constructor);
            aliases.extend(class.aliases(&unit, &open.renames));
            return class.verdict(&unit, verdict, self.alias.is_keyword);
        }
        if is_target && (found.is_certain || reference.role == Role::Import) {
            aliases.extend(open.renames.aliases(&unit, reference));
        }
        // Any value may have a member of an alias's name, and none of those is an import.
        let is_far_fetched = !self.is_own_name
            && found.symbols.is_empty()
            && reference.receiver.is_some()
            && self.alias.only.is_some();
        if is_far_fetched {
            Verdict::Other
        } else {
            verdict
        }
    }

    /// An occurrence that the parser has not read as a reference, or that no parser has read.
    fn unreferenced(&self, open: &mut OpenFile, at: usize, is_whole: bool) -> (Verdict, Role) {
        let name = &*self.alias.name;
        let document = &open.document;
        if let Some(resolver) = &mut open.resolver {
            let unit = resolver.focus.clone();
            let declared = unit
                .declared_at(name, at)
                .filter(|_| is_whole)
                .map(|id| unit.symbol(id));
            let imported = match &declared {
                // An import that binds the name without spelling out what it imports.
                Some(import) if import.kind == Kind::Import => {
                    Some(Meaning::of_declaration(resolver, import.clone()))
                }
                Some(_) => return (Verdict::Other, Role::Other),
                None => {
                    Meaning::of_path(resolver, at).filter(|_| is_last_name_of_path(&unit, at, name))
                }
            };
            match imported.map(|found| self.target.judge(resolver, &found)) {
                Some(verdict) if declared.is_some() || verdict == Verdict::direct(true) => {
                    return (verdict, Role::Import);
                }
                _ => {}
            }
        }
        if !lexical::is_code(document, &open.path, at) {
            return (Verdict::Other, Role::Text);
        }
        let is_defined = |kind| {
            matches!(
                kind,
                DefinitionKind::Declaration
                    | DefinitionKind::Macro
                    | DefinitionKind::Function
                    | DefinitionKind::Type
            )
        };
        let is_definition = document
            .markup()
            .definition_at(at)
            .is_some_and(|found| is_defined(found.kind) || self.target.meaning.folder.is_some());
        let role = lexical::role(document, at, name, self.is_function);
        let is_quoted = document.markup().context_at(at) == Context::String;
        let verdict = match &mut open.resolver {
            _ if !is_whole || is_definition || self.alias.is_keyword => Verdict::Other,
            _ if self.target.constructor().is_some() && !self.is_own_name && role != Role::Call => {
                Verdict::Other
            }
            Some(resolver) if !is_quoted => {
                let found = Meaning::of_text(resolver, at, name);
                self.target.judge(resolver, &found)
            }
            _ => Verdict::GUESS,
        };
        (verdict, role)
    }

    /// A C macro may take a field by its bare name, as `container_of` does, whatever else has that name.
    fn may_name_field(&self, document: &Document, at: usize) -> bool {
        let is_c_field =
            |target: &Symbol| target.kind == Kind::Field && target.unit.family == Family::C;
        let is_macro = |callee: &str| {
            self.workspace
                .defines(callee, Family::C, DefinitionKind::Macro)
        };
        self.target.symbol().is_some_and(is_c_field)
            && lexical::call_around(document, at, &self.alias.name)
                .is_some_and(|(callee, position)| position >= 2 && is_macro(&callee))
    }
}

fn is_last_name_of_path(unit: &Unit, at: usize, name: &str) -> bool {
    let rest = unit
        .path_at(at)
        .map(|(span, _)| &unit.document.text[at + name.len()..span.end]);
    rest.is_some_and(|rest| !rest.contains_str(name))
}

fn assigned(resolver: &mut Resolver, reference: &Reference) -> Vec<Symbol> {
    let unit = resolver.focus.clone();
    let other = unit
        .reference(reference.operand)
        .filter(|_| matches!(reference.role, Role::Read | Role::Write));
    let meaning = other.map(|other| Meaning::of_reference(resolver, other));
    meaning
        .filter(|meaning| meaning.is_certain)
        .unwrap_or_default()
        .symbols
}

/// Whether a mention of a symbol that is no call passes a function on.
pub fn is_passed_by_name(symbol: &Symbol) -> bool {
    is_function(&symbol.unit, symbol.id)
        && !symbol.is_property
        && !matches!(symbol.kind, Kind::Macro | Kind::MacroRules)
}
