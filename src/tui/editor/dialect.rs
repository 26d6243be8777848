//! Which command line each editor expects.

use std::env;
use std::path::Path;

use crate::system::IS_MACOS;

/// How an editor is told the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `+LINE FILE`, and quickfix lists.
    Vim,
    /// `+LINE FILE`, for the first file only.
    Vi,
    /// `+LINE FILE`, the convention that emacs, nano and most others share.
    Plus,
    /// `FILE:LINE`
    Colon,
    /// `--goto FILE:LINE`
    VsCode,
    /// `--line LINE FILE`
    LineOption,
    /// The configured arguments hold `{file}`, and perhaps `{line}`.
    Template,
}

impl Dialect {
    pub fn of(program: &Path) -> Dialect {
        match Dialect::named(program) {
            // `vi` and `editor` are mostly links to something more capable.
            named @ (Dialect::Vi | Dialect::Plus) => {
                let folders = env::var_os("PATH").unwrap_or_default();
                let mut found = env::split_paths(&folders).map(|folder| folder.join(program));
                let real = found.find_map(|path| path.canonicalize().ok());
                real.map(|real| Dialect::named(&real))
                    .filter(|real| *real != Dialect::Plus)
                    .unwrap_or(named)
            }
            named => named,
        }
    }

    fn named(program: &Path) -> Dialect {
        let name = program
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        // Packages add an edition to the name: `code-oss`, `pycharm-community`, `idea64.exe`.
        let family = name.split(|c: char| !c.is_ascii_alphabetic()).next();
        match family.unwrap_or_default() {
            "vim" if name == "vim.tiny" => Dialect::Vi,
            "vim" | "vimx" | "nvim" | "gvim" | "mvim" => Dialect::Vim,
            "vi" | "view" | "nvi" | "elvis" | "kak" => Dialect::Vi,
            "hx" | "helix" | "zed" | "zeditor" | "subl" | "sublime" | "kate" => Dialect::Colon,
            "code" | "codium" | "vscodium" | "cursor" | "windsurf" | "positron" => Dialect::VsCode,
            "idea" | "intellij" | "clion" | "goland" | "pycharm" | "webstorm" | "rustrover"
            | "phpstorm" | "rubymine" | "rider" | "datagrip" | "studio" | "android" | "mate" => {
                Dialect::LineOption
            }
            // Xcode's. Linux Mint has another editor of this name.
            "xed" if IS_MACOS => Dialect::LineOption,
            _ => Dialect::Plus,
        }
    }
}
