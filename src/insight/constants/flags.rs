//! Reading a number as a set of flags.

use std::collections::BTreeMap;

use num_bigint::{BigInt, Sign};

use super::Constant;

/// Given the constants of one type, the single-bit ones that add up to `number`, lowest first.
///
/// `None` if a constant has that very value, if a bit has no name, or if the type counts rather
/// than flags: 1, 2 and 4 of an enumeration from 0 to 6 do not make 7.
pub fn flags_adding_up_to<'a>(
    constants: impl IntoIterator<Item = &'a Constant>,
    number: &BigInt,
) -> Option<Vec<&'a Constant>> {
    let mut by_value = BTreeMap::new();
    for constant in constants {
        if let Some(value) = constant.value.as_ref().and_then(|value| value.integer()) {
            by_value.entry(value).or_insert(constant);
        }
    }
    if number.sign() != Sign::Plus || by_value.contains_key(number) {
        return None;
    }
    by_value.retain(|value, _| value.sign() == Sign::Plus);
    let (single, mixed): (Vec<_>, Vec<_>) = by_value
        .into_iter()
        .partition(|(value, _)| value.magnitude().count_ones() == 1);
    let counts_from_one = single
        .iter()
        .chain(&mixed)
        .all(|(value, _)| **value <= BigInt::from(single.len() + mixed.len()));
    if counts_from_one && !mixed.is_empty() || mixed.len() > single.len() {
        return None;
    }
    let flags: Vec<_> = single
        .into_iter()
        .filter(|(bit, _)| *bit & number == **bit)
        .map(|(_, constant)| constant)
        .collect();
    (flags.len() as u64 == number.magnitude().count_ones()).then_some(flags)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::insight::constants::{Declared, Value};
    use crate::text::Lines;

    fn flags(values: &[i32], number: i32) -> Option<String> {
        let constants: Vec<_> = ('a'..)
            .zip(values)
            .map(|(name, &value)| {
                Declared::new(&name.to_string(), 0, &Lines::of(b"")).constant(
                    "".as_ref(),
                    None,
                    Some(Value::Integer(value.into())),
                )
            })
            .collect();
        let flags = flags_adding_up_to(&constants, &number.into())?;
        Some(flags.iter().map(|flag| flag.name.as_str()).collect())
    }

    #[test]
    fn each_bit_is_named_once_and_masks_are_left_out() {
        assert_eq!(flags(&[8, 1, 2, 1, 3, 0], 11).unwrap(), "bca");
    }

    #[test]
    fn there_is_no_sum_for_a_named_value_a_stray_bit_or_an_enumeration() {
        assert_eq!(flags(&[1, 2, 8, 3], 3), None);
        assert_eq!(flags(&[1, 2, 8], 7), None);
        assert_eq!(flags(&[1, 2], 0), None);
        assert_eq!(flags(&[0, 1, 2, 3, 4, 5, 6], 7), None);
    }
}
