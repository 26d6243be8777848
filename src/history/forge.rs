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

/// How one kind of host spells the address of a line, after that of the repository.
struct Forge {
    /// Pieces of its hosts' names.
    names: &'static [&'static str],
    file: &'static str,
    /// Asks for the source of a page that the host would render, and so show without lines.
    source: &'static str,
    line: &'static str,
    end_line: &'static str,
}

const FORGES: [Forge; 4] = [
    Forge {
        names: &["github"],
        file: "blob/{commit}/{path}",
        source: "?plain=1",
        line: "#L{line}",
        end_line: "-L{end_line}",
    },
    Forge {
        names: &["gitlab"],
        file: "-/blob/{commit}/{path}",
        source: "?plain=1",
        line: "#L{line}",
        end_line: "-{end_line}",
    },
    Forge {
        names: &["bitbucket.org"],
        file: "src/{commit}/{path}",
        source: "",
        line: "#lines-{line}",
        end_line: ":{end_line}",
    },
    Forge {
        names: &["gitea", "forgejo", "codeberg"],
        file: "src/commit/{commit}/{path}",
        source: "?display=source",
        line: "#L{line}",
        end_line: "-L{end_line}",
    },
];

/// Bitbucket on one's own server, which is another product than the public one.
const BITBUCKET_SERVER: Forge = Forge {
    names: &["bitbucket"],
    file: "browse/{path}?at={commit}",
    source: "",
    line: "#{line}",
    end_line: "-{end_line}",
};

const PUBLIC_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

const RENDERED: [&str; 16] = [
    "md", "markdown", "mdown", "mdx", "rmd", "rst", "adoc", "asciidoc", "org", "textile", "rdoc",
    "pod", "csv", "tsv", "ipynb", "svg",
];

/// An address with [`FIELDS`] in braces.
#[derive(Clone, Debug)]
pub struct Template(String);

/// A remote's address, without its user, password, query or SSH port.
#[derive(Debug, Default)]
pub(super) struct WebRemote {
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
        remote: &WebRemote,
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

impl WebRemote {
    /// `None` for a folder on this machine. A URL parser would take a password with a `/` in it for
    /// the host, and so print it.
    pub fn parse(url: &str) -> Option<WebRemote> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
        // From the last `@`, since a password may hold any character.
        let rest = rest.rsplit('@').next()?.split(['?', '#']).next()?;
        let (host, repo) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
        let host = match scheme {
            "http" | "https" => host,
            _ => web_host(host.split(':').next()?),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_:".contains(c);
        let repo = repo.trim_matches('/');
        let repo = percent_encoding::percent_decode_str(repo.strip_suffix(".git").unwrap_or(repo));
        (!host.is_empty() && host.chars().all(is_plain)).then(|| WebRemote {
            scheme: if scheme == "http" { "http" } else { "https" },
            host: host.to_lowercase(),
            repo: percent_encode(&repo.collect::<Vec<_>>(), ESCAPED).to_string(),
        })
    }

    pub fn is_known(&self) -> bool {
        self.forge().is_some()
    }

    pub fn template(&self, path: &[u8], has_several_lines: bool) -> Option<Template> {
        let Forge {
            names,
            file,
            source,
            line,
            end_line,
        } = self.forge()?;
        let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        let is_rendered = RENDERED
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known.as_bytes()));
        let source = if is_rendered { source } else { "" };
        let end_line = if has_several_lines { end_line } else { "" };
        let repo = match *names == BITBUCKET_SERVER.names {
            true => self.on_bitbucket_server()?,
            false => "{repo}".into(),
        };
        Some(Template(format!(
            "{}://{{host}}/{repo}/{file}{source}{line}{end_line}",
            self.scheme
        )))
    }

    fn forge(&self) -> Option<&'static Forge> {
        let mut all = FORGES.iter().chain([&BITBUCKET_SERVER]);
        all.find(|forge| forge.names.iter().any(|name| self.host.contains(name)))
    }

    /// From `scm/ops/tool`, which may follow the server's own path, or from `~ada/tool`.
    fn on_bitbucket_server(&self) -> Option<String> {
        let (base, rest) = self.repo.split_once("scm/").unwrap_or(("", &self.repo));
        let (owner, name) = rest.split_once('/')?;
        Some(match owner.strip_prefix('~') {
            Some(user) => format!("{base}users/{user}/repos/{name}"),
            None => format!("{base}projects/{}/repos/{name}", owner.to_uppercase()),
        })
    }
}

/// SSH may go to another port's host, or to an alias such as `github.com-job` or `github-job`.
fn web_host(ssh_host: &str) -> &str {
    let host = ssh_host
        .trim_start_matches("altssh.")
        .trim_start_matches("ssh.");
    let is_alias_of = |public: &&str| {
        let brand = public.split('.').next().unwrap_or_default();
        let rest = host.strip_prefix(public);
        rest.is_some_and(|rest| rest.starts_with(['-', '_']))
            || (!host.contains('.') && host.contains(brand))
    };
    PUBLIC_HOSTS.into_iter().find(is_alias_of).unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(url: &str, lines: RangeInclusive<usize>) -> Option<String> {
        let remote = WebRemote::parse(url)?;
        let id = "a".repeat(40);
        let template = remote.template(b"a.c", lines.start() < lines.end())?;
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
            ("git@github.com-job:o/r", 3..=3, "https://github.com/o/r/blob/ID/P#L3"),
            ("git@github.company.org:o/r", 3..=3, "https://github.company.org/o/r/blob/ID/P#L3"),
            ("ssh://git@altssh.gitlab.com:443/g/r", 3..=3, "https://gitlab.com/g/r/-/blob/ID/P#L3"),
            ("https://bitbucket.x.org/scm/ops/r.git", 3..=5, "https://bitbucket.x.org/projects/OPS/repos/r/browse/P?at=ID#3-5"),
            ("ssh://git@bitbucket.x.org:7999/~ada/r.git", 3..=3, "https://bitbucket.x.org/users/ada/repos/r/browse/P?at=ID#3"),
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
