//! The forms that frameworks make of a name.

/// Regular plurals alone.
pub fn singular(plural: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("xes", "x"),
        ("s", ""),
    ];
    let found = endings
        .iter()
        .find_map(|(ending, own)| Some(format!("{}{own}", plural.strip_suffix(ending)?)));
    found.unwrap_or(plural.into())
}

pub fn capitalised(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

pub fn uncapitalised(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
