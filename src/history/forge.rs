//! The web addresses of lines, for each kind of host.

use std::ops::RangeInclusive;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::git::ObjectId;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

const FIELDS: [&str; 6] = ["host", "repo", "commit", "path", "line", "end_line"];

const GITEA: (&str, &str) = ("src/commit/{commit}/{path}#L{line}", "-L{end_line}");

/// A piece of the host's name; then what follows the repository's address for one line, and what is
/// added for several.
const FORGES: [(&str, (&str, &str)); 6] = [
    ("github", ("blob/{commit}/{path}#L{line}", "-L{end_line}")),
    ("gitlab", ("-/blob/{commit}/{path}#L{line}", "-{end_line}")),
    (
        "bitbucket",
        ("src/{commit}/{path}#lines-{line}", ":{end_line}"),
    ),
    ("gitea", GITEA),
    ("forgejo", GITEA),
    ("codeberg", GITEA),
];

/// An address with [`FIELDS`] in braces.
#[derive(Clone, Debug)]
pub struct Template(String);

/// A remote's address, without its user, password, query or SSH port.
#[derive(Debug, Default)]
pub(super) struct Remote {
    scheme: &'static str,
    host: String,
    repo: String,
}

impl Template {
    pub fn parse(text: &str) -> Result<Template, String> {
        let mut names = text.split('{').skip(1).map(|rest| rest.split_once('}'));
        match names.all(|name| name.is_some_and(|(name, _)| FIELDS.contains(&name))) {
            true => Ok(Template(text.into())),
            false => Err(format!("a link's fields are {{{}}}", FIELDS.join("}, {"))),
        }
    }

    pub(super) fn needs_remote(&self) -> bool {
        self.0.contains("{host}") || self.0.contains("{repo}")
    }

    pub(super) fn fill(
        &self,
        remote: &Remote,
        commit: &ObjectId,
        path: &[u8],
        lines: &RangeInclusive<usize>,
    ) -> String {
        // No value has a brace, so none is taken for a field.
        let values = [
            remote.host.clone(),
            remote.repo.clone(),
            commit.to_string(),
            percent_encode(path, ESCAPED).to_string(),
            lines.start().to_string(),
            lines.end().to_string(),
        ];
        let fields = FIELDS.iter().zip(values);
        fields.fold(self.0.clone(), |url, (name, value)| {
            url.replace(&format!("{{{name}}}"), &value)
        })
    }
}

impl Remote {
    /// `None` for a folder on this machine.
    pub fn parse(url: &str) -> Option<Remote> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
        // From the last `@`, since a password may hold any character.
        let rest = rest.rsplit('@').next()?.split(['?', '#']).next()?;
        let (host, repo) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
        let host = match scheme {
            "http" | "https" => host,
            _ => host.split(':').next()?.trim_start_matches("ssh."),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_:".contains(c);
        let repo = repo.trim_matches('/');
        let repo = percent_encoding::percent_decode_str(repo.strip_suffix(".git").unwrap_or(repo));
        (!host.is_empty() && host.chars().all(is_plain)).then(|| Remote {
            scheme: if scheme == "http" { "http" } else { "https" },
            host: host.to_lowercase(),
            repo: percent_encode(&Vec::from_iter(repo), ESCAPED).to_string(),
        })
    }

    pub fn template(&self, has_several_lines: bool) -> Option<Template> {
        let (_, (line, end)) = FORGES.iter().find(|(name, _)| self.host.contains(name))?;
        let (scheme, end) = (self.scheme, if has_several_lines { end } else { "" });
        Some(Template(format!(
            "{scheme}://{{host}}/{{repo}}/{line}{end}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(url: &str, lines: RangeInclusive<usize>) -> Option<String> {
        let (remote, id) = (Remote::parse(url)?, "a".repeat(40));
        let template = remote.template(lines.start() < lines.end())?;
        let commit = ObjectId::parse(id.as_bytes())?;
        let url = template.fill(&remote, &commit, b"a b/#{line}.c", &lines);
        Some(url.replace(&id, "ID").replace("a%20b/%23%7Bline%7D.c", "P"))
    }

    #[test]
    fn each_host_has_its_form_and_no_credentials() {
        #[rustfmt::skip]
        let cases = [
            ("git@github.com:o/r.git", 3..=3, "https://github.com/o/r/blob/ID/P#L3"),
            ("https://me:p@ss/w#rd@github.com/o/r/", 3..=5, "https://github.com/o/r/blob/ID/P#L3-L5"),
            ("https://github.com/o/r.git?token=x", 3..=3, "https://github.com/o/r/blob/ID/P#L3"),
            ("ssh://git@gitlab.x.org:22/g/s/r.git", 3..=5, "https://gitlab.x.org/g/s/r/-/blob/ID/P#L3-5"),
            ("https://me@bitbucket.org/o/r.git", 3..=5, "https://bitbucket.org/o/r/src/ID/P#lines-3:5"),
            ("http://token@gitea.lan:3000/o/r", 3..=3, "http://gitea.lan:3000/o/r/src/commit/ID/P#L3"),
        ];
        for (remote, lines, expected) in cases {
            assert_eq!(link(remote, lines).as_deref(), Some(expected));
        }
        for remote in [
            "/srv/github/r.git",
            "file:///github/r",
            "git@x.org:github/r",
        ] {
            assert_eq!(link(remote, 1..=1), None);
        }
    }

    #[test]
    fn a_template_takes_only_known_fields() {
        assert!(Template::parse("https://x/{commit}/{path}?l={line}").is_ok());
        assert!(Template::parse("https://x/{file}").is_err());
        assert!(Template::parse("https://x/{path").is_err());
    }
}
