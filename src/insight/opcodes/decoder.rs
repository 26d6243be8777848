//! Capstone, behind plain data.

use capstone::{Arch, Capstone, Endian, ExtraMode, Mode};

use super::architecture::Family;
use super::{Architecture, Decoded, Disassembly, Instruction, OpcodeError, names, x86};

const LONGEST_X86_INSTRUCTION: usize = 15;

/// The top bits of an x86 ModR/M byte. Some opcodes take only memory, and some only registers.
pub(super) const MODES: [u8; 2] = [0x00, REGISTER_MODE];
pub(super) const REGISTER_MODE: u8 = 0xc0;

pub(super) struct Decoder {
    architecture: &'static Architecture,
    /// Tried in order: ARMv8 dropped some of what ARMv7 had.
    engines: Vec<Capstone>,
}

impl Architecture {
    /// Decodes bytes in memory order, up to the first that are no instruction.
    pub fn decode(&'static self, bytes: &[u8]) -> Decoded {
        let decoder = Decoder::new(self);
        let mut instructions = Vec::new();
        let mut offset = 0;
        while offset < bytes.len() {
            match decoder.first(&bytes[offset..], offset) {
                Ok(instruction) => {
                    offset += instruction.bytes.len();
                    instructions.push(instruction);
                }
                Err(error) => return (instructions, Some(error)),
            }
        }
        (instructions, None)
    }
}

impl Decoder {
    pub fn new(architecture: &'static Architecture) -> Decoder {
        let (arch, mode, extras): (_, _, &[Option<ExtraMode>]) =
            match (architecture.family, architecture.is_64_bit) {
                (Family::X86, true) => (Arch::X86, Mode::Mode64, &[None]),
                (Family::X86, false) => (Arch::X86, Mode::Mode32, &[None]),
                (Family::Arm, _) => (Arch::ARM, Mode::Arm, &[None, Some(ExtraMode::V8)]),
                (Family::Arm64, _) => (Arch::ARM64, Mode::Arm, &[None]),
                (Family::Riscv, _) => (Arch::RISCV, Mode::RiscV64, &[Some(ExtraMode::RiscVC)]),
                (Family::Mips, true) => (Arch::MIPS, Mode::Mips64, &[None]),
                (Family::Mips, false) => (Arch::MIPS, Mode::Mips32, &[None]),
                (Family::PowerPc, _) => (Arch::PPC, Mode::Mode64, &[None]),
                (Family::S390, _) => (Arch::SYSZ, Mode::Default, &[None]),
            };
        let endian = if architecture.is_big_endian {
            Endian::Big
        } else {
            Endian::Little
        };
        let engines = extras.iter().map(|extra| {
            Capstone::new_raw(arch, mode, extra.iter().copied(), Some(endian))
                .expect("Capstone is built with this architecture")
        });
        Decoder {
            architecture,
            engines: engines.collect(),
        }
    }

    /// The instruction at the start of `bytes`, which must not be empty.
    pub fn first(&self, bytes: &[u8], address: usize) -> Result<Instruction, OpcodeError> {
        let length = self.architecture.length(bytes[0]);
        let bytes = &bytes[..bytes.len().min(length.unwrap_or(LONGEST_X86_INSTRUCTION))];
        let is_short = length.is_some_and(|length| bytes.len() < length);
        if !is_short && let Some(instruction) = self.exact(bytes, address) {
            return Ok(instruction);
        }
        let is_unfinished = || {
            MODES
                .iter()
                .any(|&filler| self.padded(bytes, filler).is_some())
        };
        let architecture = self.architecture.name;
        let bytes = bytes.to_vec();
        Err(match is_short || length.is_none() && is_unfinished() {
            true => OpcodeError::Truncated {
                architecture,
                bytes,
            },
            false => OpcodeError::Invalid {
                architecture,
                bytes,
            },
        })
    }

    /// The instruction that these bytes start, with `filler` for whatever operands they lack.
    pub fn padded(&self, bytes: &[u8], filler: u8) -> Option<Instruction> {
        let mut bytes = bytes.to_vec();
        bytes.resize(LONGEST_X86_INSTRUCTION, filler);
        self.exact(&bytes, 0)
    }

    fn exact(&self, bytes: &[u8], address: usize) -> Option<Instruction> {
        let Architecture {
            family, is_64_bit, ..
        } = *self.architecture;
        let Disassembly {
            length,
            mnemonic,
            plain,
            operands,
        } = match self.by_capstone(bytes, address) {
            found if family == Family::X86 => x86::checked(found, bytes, address, is_64_bit),
            found => found,
        }?;
        Some(Instruction {
            architecture: self.architecture,
            bytes: bytes[..length].to_vec(),
            text: format!("{mnemonic} {operands}")
                .trim_end()
                .replace('\t', " "),
            identifiers: names::identifiers(family, &mnemonic, &plain, &operands),
        })
    }

    fn by_capstone(&self, bytes: &[u8], address: usize) -> Option<Disassembly> {
        self.engines.iter().find_map(|engine| {
            let decoded = engine.disasm_count(bytes, address as u64, 1).ok()?;
            let found = decoded.first()?;
            Some(Disassembly {
                length: found.len(),
                mnemonic: found.mnemonic()?.into(),
                plain: engine.insn_name(found.id())?,
                operands: found.op_str()?.into(),
            })
        })
    }
}
