//! The outputs of state coverage: which statements they are, their keys, and how a record's points
//! add up to their statuses.

mod fixtures;
mod identity;
mod measured;
mod statuses;
