//! Sets of integers, for what comparisons with constants leave possible.

/// Closed intervals that do not overlap.
#[derive(Clone, Debug)]
pub struct Ranges(Vec<(i128, i128)>);

impl Ranges {
    pub fn of_type(of: &str) -> Self {
        let (low, high) = match of {
            "Z" => (0, 1),
            "B" => (i8::MIN.into(), i8::MAX.into()),
            "C" => (0, u16::MAX.into()),
            "S" => (i16::MIN.into(), i16::MAX.into()),
            "J" => (i64::MIN, i64::MAX),
            _ => (i32::MIN.into(), i32::MAX.into()),
        };
        Self::between(low.into(), high.into())
    }

    pub fn between(low: i128, high: i128) -> Self {
        Self(Vec::from_iter((low <= high).then_some((low, high))))
    }

    /// The values that come into this set when `offset` is added and the sum wraps.
    pub fn before_adding(&self, offset: i64, is_long: bool) -> Self {
        let (all, turn) = match is_long {
            true => (Self::of_type("J"), 1 << 64),
            false => (Self::of_type("I"), 1 << 32),
        };
        let shifts = [-turn, 0, turn].map(|it| it - i128::from(offset));
        let moved = shifts
            .iter()
            .flat_map(|by| self.0.iter().map(move |it| (it.0 + by, it.1 + by)));
        Self(moved.collect()).intersection(&all)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let pairs = self
            .0
            .iter()
            .flat_map(|a| other.0.iter().map(|b| (a.0.max(b.0), a.1.min(b.1))));
        Self(pairs.filter(|it| it.0 <= it.1).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        other.0.iter().fold(self.clone(), |rest, &(low, high)| {
            rest.intersection(&Self(vec![(i128::MIN, low - 1), (high + 1, i128::MAX)]))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn only(&self) -> Option<i64> {
        match self.0[..] {
            [(low, high)] if low == high => Some(low as i64),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Ranges;

    #[test]
    fn only_the_largest_int_is_negative_after_adding_one() {
        let negative = Ranges::of_type("I").without(&Ranges::between(0, i128::MAX - 1));
        let positive = Ranges::between(0, i32::MAX.into());
        let found = negative.before_adding(1, false).intersection(&positive);
        assert_eq!(found.only(), Some(i32::MAX.into()));
    }
}
