//! The head of a C or C++ declaration, up to its `;`, `=` or `{`, and what its shape says.
//!
//! Macros are not expanded, so they are told from names by their spelling and their arguments.

use bstr::ByteSlice;

use super::tokens::{Kind, Token};
use crate::syntax::lexer::scan::word_length;
use crate::text::{Span, is_ascii_word};

pub struct Head<'a> {
    text: &'a [u8],
    /// Without template arguments.
    tokens: Vec<Token>,
    /// Where in `tokens` each `<` that is still open stands.
    angles: Vec<usize>,
    /// Where in `tokens` the `:` of a constructor's initialiser list stands.
    initialisers: Option<usize>,
}

/// What a name followed by parentheses turns out to be.
pub enum Function {
    Named(Span),
    /// Or a destructor.
    Constructor(Span),
    /// `Flag verbose("v")`: the parentheses hold values.
    Object(Span),
    /// `DEFINE_LOCK(name)`
    ByMacro(Span),
}

pub struct RecordHead {
    pub name: Option<Span>,
    pub is_enum: bool,
}

impl<'a> Head<'a> {
    pub fn new(text: &'a [u8]) -> Head<'a> {
        Head {
            text,
            tokens: Vec::new(),
            angles: Vec::new(),
            initialisers: None,
        }
    }

    #[inline]
    pub fn push(&mut self, mut token: Token) {
        match token.kind {
            // C has no quarrel with `struct class` or `void *private`.
            Kind::Record | Kind::Access | Kind::Namespace | Kind::Friend
                if matches!(self.last_kind(), Some(Kind::Record | Kind::Mark(b'*'))) =>
            {
                token.kind = Kind::Name
            }
            Kind::Mark(b'<') => self.angles.push(self.tokens.len()),
            Kind::Mark(b'>') if self.is_in_template() => {
                return self.tokens.truncate(self.angles.pop().unwrap_or_default());
            }
            Kind::Mark(b':') if !self.is_in_template() && self.follows_parameters() => {
                self.initialisers.get_or_insert(self.tokens.len());
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    pub fn clear(&mut self) {
        self.tokens.clear();
        self.angles.clear();
        self.initialisers = None;
    }

    /// Starts on the names that follow a type which has been read already.
    pub fn restart_after_type(&mut self, span: Span, in_typedef: bool) {
        self.clear();
        let kinds = in_typedef.then_some(Kind::Typedef).into_iter();
        for kind in kinds.chain([Kind::Type]) {
            let span = span.clone();
            self.tokens.push(Token { kind, span });
        }
    }

    pub fn last_kind(&self) -> Option<Kind> {
        self.tokens.last().map(|token| token.kind)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.tokens.iter().any(|token| token.kind == kind)
    }

    pub fn has_word(&self, word: &[u8]) -> bool {
        (0..self.tokens.len()).any(|index| self.text_of(index) == word)
    }

    pub fn is_in_template(&self) -> bool {
        !self.angles.is_empty()
    }

    /// Whether a `{` here holds a member's value rather than the constructor's body.
    pub fn is_in_initialiser_list(&self) -> bool {
        self.initialisers.is_some() && self.last_kind() == Some(Kind::Name)
    }

    /// `extern "C"`
    pub fn is_linkage(&self) -> bool {
        matches!(&self.tokens[..], [.., a, b] if (a.kind, b.kind) == (Kind::Specifier, Kind::Literal))
    }

    pub fn is_constant(&self) -> bool {
        let is_plain =
            || !self.has(Kind::Record) && !self.has(Kind::Brackets) && !self.has(Kind::Mark(b'*'));
        self.has_word(b"constexpr") || self.has_word(b"const") && is_plain()
    }

    /// The name in `using name`.
    pub fn alias(&self) -> Option<Span> {
        let keyword = self.last_index_of(|kind| kind == Kind::Using)?;
        let is_qualifier = self.kind_at(keyword + 2) == Some(Kind::Scope);
        self.name_at(keyword + 1).filter(|_| !is_qualifier)
    }

    /// The names in `namespace a::b`.
    pub fn namespace(&self) -> Option<impl Iterator<Item = Span>> {
        let keyword = self.last_index_of(|kind| kind == Kind::Namespace)?;
        let is_argument =
            |index| self.kind_at(index) == Some(Kind::Parentheses) && self.is_parameter_list(index);
        let names = keyword + 1..self.tokens.len();
        (!names.clone().any(is_argument)).then(|| names.filter_map(|index| self.name_at(index)))
    }

    /// The name in `struct name`, with nothing after it.
    pub fn forward_declaration(&self) -> Option<Span> {
        let last = self.tokens.len().checked_sub(1)?;
        self.name_at(last).filter(|_| self.is_tag(last))
    }

    /// The `struct`, `class`, `union` or `enum` whose body would follow.
    pub fn record(&self) -> Option<RecordHead> {
        let keyword = self.last_index_of(|kind| matches!(kind, Kind::Record | Kind::Enum))?;
        let mut name: Option<usize> = None;
        for index in keyword + 1..self.tokens.len() {
            match self.tokens[index].kind {
                Kind::Mark(b':' | b'<') => break,
                // The keyword was part of a function's result.
                Kind::Mark(_) => return None,
                Kind::Name if self.is_call(index) => {
                    let is_attribute =
                        self.is_macro_like(index) && !self.is_parameter_list(index + 1);
                    if !is_attribute && index > keyword + 1 {
                        return None;
                    }
                }
                // Export macros come before the name, so only `final` in disguise is passed over.
                Kind::Name if name.is_some() && self.text_of(index).ends_with(b"FINAL") => {}
                Kind::Name => name = Some(index),
                _ => {}
            }
        }
        let is_enum = |index| self.kind_at(index) == Some(Kind::Enum);
        Some(RecordHead {
            name: name.and_then(|index| self.name_at(index)),
            is_enum: is_enum(keyword) || is_enum(keyword.wrapping_sub(1)),
        })
    }

    /// The likeliest of the names followed by parentheses; the others are attributes.
    pub fn function(&self, class: Option<Span>) -> Option<Function> {
        let end = self.initialisers.unwrap_or(self.tokens.len());
        let arrow = self.tokens[..end]
            .iter()
            .position(|token| token.kind == Kind::Arrow);
        let calls = (0..arrow.unwrap_or(end)).filter(|&index| self.is_call(index));
        let likelihood = |index: usize| {
            3 * u8::from(self.is_parameter_list(index + 1))
                + 2 * u8::from(self.follows_type(index))
                + 2 * u8::from(!self.is_capitals(index))
        };
        // Backwards, so that the first of equals wins.
        let best = calls.rev().max_by_key(|&index| likelihood(index))?;
        let name = self.tokens[best].span.clone();
        if self.is_constructor(best, class) {
            return Some(Function::Constructor(name));
        }
        let has_type =
            self.follows_type(best) || self.follows_call(best) && !self.is_capitals(best);
        if self.is_macro_like(best) && !(has_type && self.is_parameter_list(best + 1)) {
            return self.defined_by_macro(best).map(Function::ByMacro);
        }
        match self.inside(best + 1).first() {
            _ if !has_type => None,
            Some(b'"' | b'&' | b'0'..=b'9') => Some(Function::Object(name)),
            _ => Some(Function::Named(name)),
        }
    }

    /// The name in `int (max)(void)` or `void (*handler(int))(int)`.
    pub fn parenthesised_name(&self) -> Option<Span> {
        let index = (0..self.tokens.len()).find(|&index| self.is_nested_declarator(index))?;
        self.name_inside(index)
    }

    /// Visits the name of each declarator in `int a, *b[2], (*c)(void)`.
    pub fn variables(&self, mut visit: impl FnMut(Span)) {
        // Names of types often start with `__`; those of variables seldom do.
        let has_attributes = !self.has(Kind::Typedef);
        let mut start = 0;
        for part in self.tokens.split(|token| token.kind == Kind::Mark(b',')) {
            match self.declarator(start..start + part.len(), has_attributes) {
                Some(name) => visit(name),
                None => return,
            }
            start += part.len() + 1;
        }
    }

    fn declarator(&self, part: Span, has_attributes: bool) -> Option<Span> {
        let mut best = None;
        for index in part.clone() {
            match self.tokens[index].kind {
                _ if self.is_nested_declarator(index) => {
                    return self.name_inside(index);
                }
                Kind::Mark(b':') => break,
                Kind::Brackets if best.is_some() => break,
                Kind::Mark(b'*' | b'&') => best = None,
                Kind::Name if self.is_call(index) || self.is_tag(index) => {}
                // A word like `__aligned` after the name is an attribute.
                Kind::Name
                    if has_attributes
                        && self.text_of(index).starts_with(b"__")
                        && (best.is_some() || matches!(self.text_of(0), b"{" | b"}")) => {}
                Kind::Name
                    if part.start > 0 || self.follows_type(index) || self.follows_call(index) =>
                {
                    best = Some(index)
                }
                _ => {}
            }
        }
        self.name_at(best?)
    }

    /// The parentheses in `(*name)(void)` or `(*name)[2]`.
    fn is_nested_declarator(&self, index: usize) -> bool {
        match self.kind_at(index + 1) {
            _ if self.tokens[index].kind != Kind::Parentheses => false,
            Some(Kind::Parentheses) => {
                self.kind_at(index.wrapping_sub(1)) != Some(Kind::Reserved)
                    && !self.inside(index).contains(&b',')
            }
            Some(Kind::Brackets) => self.inside(index).starts_with(b"*"),
            _ => false,
        }
    }

    fn name_inside(&self, index: usize) -> Option<Span> {
        let start = self.tokens[index].span.start + 1;
        let inside = &self.text[start..self.tokens[index].span.end];
        let inside = inside[..inside.find_byteset(b"()[")?].trim_ascii_end();
        let length = inside
            .iter()
            .rev()
            .take_while(|&&byte| is_ascii_word(byte))
            .count();
        (length > 0).then(|| start + inside.len() - length..start + inside.len())
    }

    /// The first argument of a macro such as `DEFINE_LOCK(name)` or `SYSCALL_DEFINE1(name, …)`.
    fn defined_by_macro(&self, index: usize) -> Option<Span> {
        let called = self.text_of(index);
        let inside = self.inside(index + 1);
        let length = word_length(inside);
        let counts_arguments = called.contains_str("_DEFINE") && called.last()?.is_ascii_digit();
        let is_first =
            counts_arguments || called.starts_with(b"DEFINE_") && inside[length..] == *b")";
        let start = self.tokens[index + 1].span.end - inside.len();
        (is_first && length > 0).then_some(start..start + length)
    }

    fn is_constructor(&self, index: usize, class: Option<Span>) -> bool {
        let name = self.text_of(index);
        match self.kind_at(index.wrapping_sub(1)) {
            Some(Kind::Mark(b'~')) => true,
            Some(Kind::Scope) => index >= 2 && self.text_of(index - 2) == name,
            _ => class.is_some_and(|class| &self.text[class] == name),
        }
    }

    /// Whether the parentheses hold declarations, rather than the arguments of a macro.
    fn is_parameter_list(&self, index: usize) -> bool {
        let mut rest = self.inside(index);
        if matches!(rest, b")" | b"void)") {
            return true;
        }
        // Within the first parameter or two, a type is followed by more than a comma.
        for _ in 0..2 {
            let length = word_length(rest);
            match rest[length..].trim_ascii_start() {
                [b'.', b'.', ..] | [b'/', ..] => return true,
                _ if length == 0 || rest[0].is_ascii_digit() => return false,
                [b',', later @ ..] => rest = later.trim_ascii_start(),
                [next, ..] => return is_ascii_word(*next) || b"*&:<".contains(next),
                [] => return false,
            }
        }
        false
    }

    fn follows_parameters(&self) -> bool {
        let mut kinds = self.tokens.iter().rev().take(2).map(|token| token.kind);
        matches!(
            (kinds.next(), kinds.next()),
            (Some(Kind::Parentheses), _) | (Some(Kind::Reserved), Some(Kind::Parentheses))
        )
    }

    fn follows_type(&self, index: usize) -> bool {
        const MOST_SPECIFIERS: usize = 4;
        let before = self.tokens[..self.start_of_qualified(index)].iter().rev();
        let mut before = before.take(MOST_SPECIFIERS + 1).map(|token| token.kind);
        matches!(
            before.find(|kind| *kind != Kind::Specifier),
            Some(Kind::Name | Kind::Type | Kind::Mark(b'*' | b'&'))
        )
    }

    /// The call may stand for a type, as `decltype(x)` does.
    fn follows_call(&self, index: usize) -> bool {
        self.kind_at(self.start_of_qualified(index).wrapping_sub(1)) == Some(Kind::Parentheses)
    }

    /// Where `a::b::name` starts, given where it ends.
    fn start_of_qualified(&self, index: usize) -> usize {
        const MOST_QUALIFIERS: usize = 8;
        let pairs = self.tokens[..index].rchunks_exact(2).take(MOST_QUALIFIERS);
        let qualifiers =
            pairs.take_while(|pair| (pair[0].kind, pair[1].kind) == (Kind::Name, Kind::Scope));
        index - 2 * qualifiers.count()
    }

    fn is_call(&self, index: usize) -> bool {
        self.tokens[index].kind == Kind::Name
            && self.kind_at(index + 1) == Some(Kind::Parentheses)
            && !self.is_nested_declarator(index + 1)
    }

    fn is_tag(&self, index: usize) -> bool {
        matches!(
            self.kind_at(index.wrapping_sub(1)),
            Some(Kind::Record | Kind::Enum)
        )
    }

    fn is_macro_like(&self, index: usize) -> bool {
        self.text_of(index).starts_with(b"__") || self.is_capitals(index)
    }

    fn is_capitals(&self, index: usize) -> bool {
        !self.text_of(index).iter().any(u8::is_ascii_lowercase)
    }

    fn last_index_of(&self, wanted: impl Fn(Kind) -> bool) -> Option<usize> {
        self.tokens.iter().rposition(|token| wanted(token.kind))
    }

    fn kind_at(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn name_at(&self, index: usize) -> Option<Span> {
        let token = self.tokens.get(index)?;
        (token.kind == Kind::Name).then(|| token.span.clone())
    }

    fn text_of(&self, index: usize) -> &'a [u8] {
        &self.text[self.tokens[index].span.clone()]
    }

    /// What a group holds, from its first mark to its closing bracket.
    fn inside(&self, index: usize) -> &'a [u8] {
        self.text_of(index)[1..].trim_ascii_start()
    }
}
