//! Zoekt's query language. Text gets in only as a quoted regex, so it can never be syntax.

/// Where a translation can't be exact, the side that it errs on. A server must send every file
/// that matches, so what is wanted errs wide, and what is negated errs narrow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Wide,
    Narrow,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Always,
    Never,
    Written(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Content,
    Path,
    ContentOrPath,
    Symbol,
    Repository,
}

impl Side {
    pub fn opposite(self) -> Side {
        match self {
            Side::Wide => Side::Narrow,
            Side::Narrow => Side::Wide,
        }
    }

    /// What stands for a condition that a server can't test.
    pub fn unknown(self) -> Condition {
        match self {
            Side::Wide => Condition::Always,
            Side::Narrow => Condition::Never,
        }
    }
}

impl Field {
    pub fn matches_any(self, regexes: impl IntoIterator<Item = String>) -> Condition {
        Condition::any(regexes.into_iter().map(|regex| self.matches(&regex)))
    }

    pub fn matches(self, regex: &str) -> Condition {
        let name = match self {
            _ if regex.is_empty() => return Condition::Always,
            Field::Content => "content",
            Field::Path => "file",
            Field::ContentOrPath => "regex",
            Field::Symbol => "sym",
            Field::Repository => "repo",
        };
        let quoted = regex.replace('\\', r"\\").replace('"', "\\\"");
        Condition::Written(format!("{name}:\"{quoted}\""))
    }
}

impl Condition {
    pub fn all(conditions: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(conditions, " ", Condition::Always)
    }

    pub fn any(conditions: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(conditions, " or ", Condition::Never)
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Always => Condition::Never,
            Condition::Never => Condition::Always,
            Condition::Written(text) => Condition::Written(format!("-{text}")),
        }
    }

    /// `None` if no file can match.
    pub fn query(self, matches_case: bool) -> Option<String> {
        let case = if matches_case { "yes" } else { "no" };
        match self {
            Condition::Always => Field::Path.matches("^.").query(matches_case),
            Condition::Never => None,
            Condition::Written(text) => Some(format!("case:{case} {text}")),
        }
    }

    fn join(
        conditions: impl IntoIterator<Item = Condition>,
        separator: &str,
        neutral: Condition,
    ) -> Condition {
        let mut texts = Vec::new();
        for condition in conditions
            .into_iter()
            .filter(|condition| *condition != neutral)
        {
            match condition {
                Condition::Written(text) => texts.push(text),
                deciding => return deciding,
            }
        }
        match texts.len() {
            0 => neutral,
            1 => Condition::Written(texts.concat()),
            // Without the spaces, Zoekt may read the parentheses as part of a regex.
            _ => Condition::Written(format!("( {} )", texts.join(separator))),
        }
    }
}
