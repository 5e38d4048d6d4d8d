//! What may be the last def of one variable on one object, at some point of a method.

use std::ops::{BitOr, BitOrAssign};

use crate::graph::Exception;
use crate::limits::MAX_DEFINITIONS;

/// The bits before the first def's.
const MARKS: usize = 4;
/// A method tells apart this many kinds of `throw` that leave it. The rest count as unknown.
const MAX_EXCEPTIONS: usize = 6;

/// A set of defs and marks. It is empty where no path leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State([u64; 4]);

const _: () = assert!(MARKS + MAX_DEFINITIONS <= 4 * 64);

impl State {
    pub const UNREACHED: Self = State([0; 4]);
    /// Some path leads here. Alone, it says that there is no object yet, or no tracked def.
    pub const REACHED: Self = State([1, 0, 0, 0]);
    /// Whatever reached the call of this method.
    pub const CALLER: Self = State([1 | 2, 0, 0, 0]);
    /// Whatever an entry of the frame can leave behind.
    pub const FRAME: Self = State([1 | 4, 0, 0, 0]);
    pub const DEFAULT: Self = State([1 | 8, 0, 0, 0]);

    pub fn definition(index: usize) -> Self {
        let mut state = Self::REACHED;
        state.0[(index + MARKS) / 64] |= 1 << ((index + MARKS) % 64);
        state
    }

    pub fn is_reached(self) -> bool {
        self != Self::UNREACHED
    }

    pub fn contains(self, other: Self) -> bool {
        self | other == self
    }

    /// Adds `other`, and says whether that changed anything.
    pub fn absorb(&mut self, other: Self) -> bool {
        let grows = !self.contains(other);
        *self |= other;
        grows
    }

    /// This state of a method, for a call that `incoming` reaches.
    pub fn given(mut self, incoming: Self) -> Self {
        match incoming.is_reached() {
            false => Self::UNREACHED,
            true if !self.contains(Self::CALLER) => self,
            true => {
                self.0[0] &= !2;
                self | incoming
            }
        }
    }
}

impl BitOr for State {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        State(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for State {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// A method's summary: its state at each way out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exits<'a> {
    pub returned: State,
    pub raised: Vec<(Exception<'a>, State)>,
}

impl<'a> Exits<'a> {
    /// Code outside the program touches no state variable, and may fail.
    pub fn outside() -> Self {
        Exits {
            returned: State::CALLER,
            raised: vec![(Exception::implicit(None), State::CALLER)],
        }
    }

    pub fn raise(&mut self, mut exception: Exception<'a>, state: State) {
        let position =
            |all: &[(Exception, State)], wanted| all.iter().position(|(each, _)| *each == wanted);
        if !exception.is_explicit
            || self.raised.len() >= MAX_EXCEPTIONS && position(&self.raised, exception).is_none()
        {
            exception.class = None;
        }
        match position(&self.raised, exception) {
            Some(known) => self.raised[known].1 |= state,
            None => self.raised.push((exception, state)),
        }
    }

    /// The state in which a `throw` leaves the method.
    pub fn thrown(&self) -> State {
        let explicit = self
            .raised
            .iter()
            .filter(|(exception, _)| exception.is_explicit);
        explicit.fold(State::UNREACHED, |all, (_, state)| all | *state)
    }
}
