//! The orders that some advice may take.

/// A set of advice.
pub(super) type Mask = u64;

pub(crate) const MAX_ADVICE: usize = Mask::BITS as usize;

pub(super) fn members(set: Mask) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    (rests.take_while(|rest| *rest != 0)).map(|rest| rest.trailing_zeros() as usize)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Orders {
    /// For each advice, those that must come before it. Transitive.
    earlier: Vec<Mask>,
    /// For each advice, all those of its aspect.
    groups: Vec<Mask>,
    keeps_groups: bool,
}

impl Orders {
    pub fn any(count: usize) -> Self {
        Self::of_groups(&Vec::from_iter(0..count))
    }

    /// Any order. `owners` has each advice's aspect.
    pub fn of_groups<T: PartialEq>(owners: &[T]) -> Self {
        let group = |owner| {
            let others = owners.iter().enumerate().filter(|(_, it)| *it == owner);
            others.fold(0, |set: Mask, (advice, _)| set | 1 << advice)
        };
        Self {
            earlier: vec![0; owners.len()],
            groups: owners.iter().map(group).collect(),
            keeps_groups: false,
        }
    }

    /// Only the orders in which no other advice stands between two of one aspect, if there are any.
    pub fn keeping_groups(&self) -> Self {
        let mut whole = self.clone();
        whole.keeps_groups = true;
        for (second, &earlier) in self.earlier.iter().enumerate() {
            for first in members(earlier & !self.groups[second]) {
                for one in members(self.groups[first]) {
                    if !members(self.groups[second]).all(|other| whole.require(one, other)) {
                        return self.clone();
                    }
                }
            }
        }
        whole
    }

    /// False, with no change, if the opposite is required already.
    pub fn require(&mut self, first: usize, second: usize) -> bool {
        if first == second || self.earlier[first] & 1 << second != 0 {
            return false;
        }
        let ahead = self.earlier[first] | 1 << first;
        for (advice, earlier) in self.earlier.iter_mut().enumerate() {
            if advice == second || *earlier & 1 << second != 0 {
                *earlier |= ahead;
            }
        }
        true
    }

    pub fn count(&self) -> usize {
        self.earlier.len()
    }

    pub(super) fn all(&self) -> Mask {
        Mask::MAX >> (MAX_ADVICE - self.count())
    }

    pub(super) fn is_fixed(&self, one: usize, other: usize) -> bool {
        self.earlier[one] & 1 << other != 0 || self.earlier[other] & 1 << one != 0
    }

    /// Whether moving one of them may have to move the other.
    pub(super) fn are_bound(&self, one: usize, other: usize) -> bool {
        self.is_fixed(one, other) || self.keeps_groups && self.groups[one] & 1 << other != 0
    }

    pub fn is_total(&self) -> bool {
        (0..self.count()).all(|one| (0..one).all(|other| self.is_fixed(one, other)))
    }

    /// Those that may come next.
    pub(super) fn next(&self, pending: Mask) -> Mask {
        let mut groups = members(pending).map(|advice| self.groups[advice]);
        let begun = groups.find(|group| self.keeps_groups && group & !pending != 0);
        let free = members(pending & begun.unwrap_or(pending));
        (free.filter(|&advice| self.earlier[advice] & pending == 0))
            .fold(0, |set, advice| set | 1 << advice)
    }

    /// Continues the start of an order to its end.
    pub(super) fn complete(
        &self,
        mut order: Vec<usize>,
        mut choose: impl FnMut(&[usize]) -> usize,
    ) -> Vec<usize> {
        let mut pending = order.iter().fold(self.all(), |set, it| set & !(1 << it));
        while pending != 0 {
            let advice = choose(&Vec::from_iter(members(self.next(pending))));
            pending &= !(1 << advice);
            order.push(advice);
        }
        order
    }

    pub(super) fn allows(&self, order: &[usize]) -> bool {
        let mut pending = self.all();
        order.iter().all(|advice| {
            let is_allowed = self.next(pending) & 1 << advice != 0;
            pending &= !(1 << advice);
            is_allowed
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Orders;

    #[test]
    fn requirements_are_transitive_and_a_cycle_is_refused() {
        let mut orders = Orders::any(3);
        assert!(orders.require(1, 2) && orders.require(0, 1));
        assert!(orders.is_total() && orders.allows(&[0, 1, 2]));
        assert!(!orders.require(2, 0));
    }

    #[test]
    fn an_aspects_advice_can_be_kept_together() {
        let mut orders = Orders::of_groups(&["a", "a", "b"]);
        assert!(orders.allows(&[0, 2, 1]) && !orders.keeping_groups().allows(&[0, 2, 1]));
        orders.require(2, 1);
        assert_eq!(
            orders.keeping_groups().complete(Vec::new(), |it| it[0]),
            [2, 0, 1]
        );
    }
}
