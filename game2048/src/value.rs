//! The value of a board or a move.

use core::fmt;

/// What a board or a move is worth, in its evaluator's units. Values compare as their numbers do.
///
/// A search counts in whole steps of the evaluator's range, which are 32nds for the heuristic. Sums of integers do
/// not depend on their order, so neither threads nor the cache can change a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(i64);

/// Turns the bits of an `f64` into an integer that sorts as the number does, and back.
fn sortable(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Value {
    pub(crate) fn new(number: f64) -> Self {
        // Adding 0 turns -0 into 0.
        Self(sortable((number + 0.0).to_bits().cast_signed()))
    }

    /// The same number, exactly.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(sortable(self.0).cast_unsigned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(formatter)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Value({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_sort_as_their_numbers_and_keep_them() {
        let numbers = [-1e9, -1.5, -1e-9, 0.0, 1e-9, 1.5, 1e9];
        assert!(numbers.map(Value::new).is_sorted_by(|a, b| a < b));
        assert_eq!(numbers.map(|number| Value::new(number).to_f64()), numbers);
        assert_eq!(Value::new(-0.0), Value::default());
    }
}
