//! Checks Capstone's x86 instructions against iced-x86. Capstone skips a prefix that it doesn't know,
//! and so takes a new instruction for an old one. Its spelling is kept wherever the two agree.

use iced_x86::{Decoder, DecoderOptions, FastFormatter};

use super::Disassembly;
use super::names::SPELLINGS;

pub fn checked(
    capstone: Option<Disassembly>,
    bytes: &[u8],
    address: usize,
    is_64_bit: bool,
) -> Option<Disassembly> {
    let bits = if is_64_bit { 64 } else { 32 };
    let iced = |options| disassemble(Decoder::with_ip(bits, bytes, address as u64, options));
    let usual = iced(DecoderOptions::NONE);
    // Some bytes are another instruction to AMD's processors, or to those with MPX.
    let confirmed = capstone.filter(|capstone| {
        let agrees = |other: &Disassembly| is_same(capstone, other);
        let mut others = [DecoderOptions::AMD, DecoderOptions::MPX].into_iter();
        usual
            .as_ref()
            .map_or(SPELLINGS.unchecked.contains(&capstone.plain), agrees)
            || others.any(|other| iced(other).as_ref().is_some_and(agrees))
    });
    confirmed.or(usual)
}

fn disassemble(mut decoder: Decoder) -> Option<Disassembly> {
    let instruction = Some(decoder.decode()).filter(|instruction| !instruction.is_invalid())?;
    let mut formatter = FastFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_always_show_memory_size(true);
    options.set_rip_relative_addresses(true);
    options.set_use_hex_prefix(true);
    options.set_uppercase_hex(false);
    let mut text = String::new();
    formatter.format(&instruction, &mut text);
    let is_prefix = |word: &&str| SPELLINGS.prefixes.iter().any(|prefix| prefix == word);
    let words: Vec<_> = text.split(' ').collect();
    let prefixes = words[..words.len() - 1]
        .iter()
        .copied()
        .take_while(is_prefix)
        .count();
    let (mnemonic, operands) = words.split_at(prefixes + 1);
    Some(Disassembly {
        length: instruction.len(),
        mnemonic: mnemonic.join(" "),
        plain: format!("{:?}", instruction.mnemonic()).to_lowercase(),
        operands: operands.join(" "),
    })
}

fn is_same(capstone: &Disassembly, iced: &Disassembly) -> bool {
    let own = capstone.mnemonic.rsplit(' ').next().unwrap_or_default();
    let is_named =
        |name: &str| name == iced.plain || iced.mnemonic.rsplit(' ').next() == Some(name);
    let is_synonym = || {
        SPELLINGS
            .synonyms
            .get(own)
            .is_some_and(|name| is_named(name))
    };
    capstone.length == iced.length && (is_named(own) || is_synonym())
}
