//! The architectures, and how a name or a path picks one.

use std::path::Path;

use super::OpcodeError;

#[derive(Debug, PartialEq, Eq)]
pub struct Architecture {
    pub name: &'static str,
    /// The other names it goes by, which mean this architecture and no other.
    aliases: &'static [&'static str],
    pub(super) family: Family,
    pub(super) is_64_bit: bool,
    pub(super) is_big_endian: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Family {
    X86,
    Arm,
    Arm64,
    Riscv,
    Mips,
    PowerPc,
    S390,
}

const BIG: bool = true;
const LITTLE: bool = false;

static ALL: [Architecture; 12] = [
    Architecture::new(
        "x86-64",
        &["amd64", "x86_64", "x64"],
        Family::X86,
        64,
        LITTLE,
    ),
    Architecture::new(
        "x86",
        &["386", "i386", "i686", "ia32"],
        Family::X86,
        32,
        LITTLE,
    ),
    Architecture::new("arm64", &["aarch64"], Family::Arm64, 64, LITTLE),
    Architecture::new("arm", &["arm32"], Family::Arm, 32, LITTLE),
    Architecture::new("riscv64", &["riscv"], Family::Riscv, 64, LITTLE),
    Architecture::new("mips", &["mipsx"], Family::Mips, 32, BIG),
    Architecture::new("mipsle", &["mipsel"], Family::Mips, 32, LITTLE),
    Architecture::new("mips64", &["mips64x"], Family::Mips, 64, BIG),
    Architecture::new("mips64le", &["mips64el"], Family::Mips, 64, LITTLE),
    Architecture::new(
        "ppc64",
        &["ppc64x", "powerpc64", "powerpc", "ppc"],
        Family::PowerPc,
        64,
        BIG,
    ),
    Architecture::new(
        "ppc64le",
        &["ppc64el", "powerpc64le"],
        Family::PowerPc,
        64,
        LITTLE,
    ),
    Architecture::new("s390x", &["s390", "systemz"], Family::S390, 64, BIG),
];

const UNSUPPORTED: [&str; 18] = [
    "loong64",
    "loongarch",
    "loongarch64",
    "wasm",
    "sparc",
    "sparc64",
    "m68k",
    "ia64",
    "parisc",
    "xtensa",
    "hexagon",
    "microblaze",
    "nios2",
    "openrisc",
    "csky",
    "riscv32",
    "thumb",
    "x86-16",
];

impl Architecture {
    const fn new(
        name: &'static str,
        aliases: &'static [&'static str],
        family: Family,
        bits: u8,
        is_big_endian: bool,
    ) -> Architecture {
        Architecture {
            name,
            aliases,
            family,
            is_64_bit: bits == 64,
            is_big_endian,
        }
    }

    pub fn named(name: &str) -> Result<&'static Architecture, OpcodeError> {
        Architecture::recognised(name)
            .unwrap_or_else(|| Err(OpcodeError::UnknownArchitecture(name.to_owned())))
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Architecture> {
        ALL.iter()
    }

    pub(super) fn names() -> String {
        ALL.each_ref()
            .map(|architecture| architecture.name)
            .join(", ")
    }

    /// The words that mark the files and folders of its family, in lower case.
    pub fn path_words(&self) -> Vec<&'static str> {
        let family = ALL.iter().filter(|other| other.family == self.family);
        family
            .flat_map(|other| other.aliases.iter().copied().chain([other.name]))
            .collect()
    }

    /// The architecture that a file's name gives, or else the nearest folder that gives one.
    pub(super) fn of_path(path: &Path) -> Result<&'static Architecture, OpcodeError> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let names = path
            .iter()
            .rev()
            .map(|name| name.to_string_lossy().to_lowercase());
        let names: Vec<_> = names
            .map(|name| name.replace("x86_64", "amd64").replace("x86-64", "amd64"))
            .collect();
        let words = names.iter().enumerate().flat_map(|(depth, name)| {
            name.rsplit(['_', '-', '.'])
                .map(move |word| (word, depth > 0))
        });
        let (word, found) = words
            .clone()
            .find_map(|(word, _)| Some((word, Architecture::recognised(word)?)))
            .ok_or(OpcodeError::NoArchitecture)?;
        let mut inner = words.take_while(|&(inner, _)| inner != word);
        // A folder called x86 holds both sizes, and by custom marks the files of the smaller. Either
        // may have a folder, such as `vdso32`, for the code of its 32-bit programs.
        let is_narrow = inner.any(|(inner, is_folder)| {
            word == "x86" && inner == "32"
                || is_folder && inner.ends_with("32") && !inner.ends_with("crc32")
        });
        match (word, found?) {
            (_, found) if is_narrow => Ok(found.narrowed()),
            ("x86", _) => Architecture::named("x86-64"),
            (_, found) => Ok(found),
        }
    }

    /// The 32-bit architecture whose programs it also runs, if their encodings differ.
    pub(super) fn narrowed(&'static self) -> &'static Architecture {
        let family = match self.family {
            Family::X86 => Family::X86,
            Family::Arm64 => Family::Arm,
            _ => return self,
        };
        let is_narrow = |other: &&Architecture| other.family == family && !other.is_64_bit;
        ALL.iter().find(is_narrow).unwrap_or(self)
    }

    fn recognised(name: &str) -> Option<Result<&'static Architecture, OpcodeError>> {
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name);
        let supported = ALL
            .iter()
            .find(|known| is_name(&known.name) || known.aliases.iter().any(is_name));
        let unsupported = || {
            UNSUPPORTED
                .into_iter()
                .find(is_name)
                .map(OpcodeError::Unsupported)
        };
        supported.map(Ok).or_else(|| unsupported().map(Err))
    }

    /// A number of `size` bytes as it lies in memory.
    pub(super) fn bytes_of(&self, value: u64, size: usize) -> Vec<u8> {
        match self.is_big_endian {
            true => value.to_be_bytes()[8 - size..].to_vec(),
            false => value.to_le_bytes()[..size].to_vec(),
        }
    }

    /// The length of the instruction that starts with this byte. On x86 only decoding tells.
    pub(super) fn length(&self, first: u8) -> Option<usize> {
        match self.family {
            Family::X86 => None,
            Family::Riscv if first & 0b11 != 0b11 => Some(2),
            Family::S390 => Some([2, 4, 4, 6][usize::from(first >> 6)]),
            _ => Some(4),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_comes_before_the_folders() {
        let cases = [
            ("/p/runtime/sys_linux_arm64.s", Ok("arm64")),
            ("/p/arm/clear_mips64x.s", Ok("mips64")),
            ("/p/arch/x86/boot/start.S", Ok("x86-64")),
            ("/p/arch/x86/boot/start_32.S", Ok("x86")),
            ("/p/x86_64/add.S", Ok("x86-64")),
            ("/p/arch/x86/entry/vdso32/note.S", Ok("x86")),
            ("/p/arch/arm64/vdso32/note.S", Ok("arm")),
            ("/p/arch/arm64/crc32/crc32.S", Ok("arm64")),
            ("/p/win32/arm64/a.S", Ok("arm64")),
            ("/p/add_loong64.s", Err(OpcodeError::Unsupported("loong64"))),
            ("/p/farm/alarm.s", Err(OpcodeError::NoArchitecture)),
        ];
        for (path, expected) in cases {
            assert_eq!(
                Architecture::of_path(Path::new(path)).map(|found| found.name),
                expected,
                "{path}"
            );
        }
    }
}
