//! Splits the conditions into cases, and decides confluence in each.

use rustc_hash::FxHashSet;

use super::independence::Ties;
use super::orders::Orders;
use super::walk::{End, Halt, Walk, Walked};
use super::{Answers, Condition, System};
use crate::Difference;

/// How many conditions one case may have.
pub(super) const MAX_CONDITIONS: usize = 256;
/// How many of a case's outcomes are held against its first.
const CONTRASTS: usize = 8;
/// What a contrast costs, in states.
const CONTRAST_COST: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tally {
    pub outcomes: usize,
    pub is_exact: bool,
}

impl Tally {
    pub const ONE: Self = Self {
        outcomes: 1,
        is_exact: true,
    };
}

pub(super) struct Evidence {
    pub answers: Answers,
    pub orders: [Vec<usize>; 2],
    pub difference: Difference,
}

pub(super) struct Searched {
    pub cases: Vec<(Answers, Tally)>,
    pub witness: Option<Evidence>,
    /// Why the orders may disagree, though no witness shows it.
    pub doubt: Option<String>,
}

impl Searched {
    pub fn commutes(&self) -> bool {
        self.witness.is_none() && self.doubt.is_none()
    }

    /// Takes a witness that the counting did not come to.
    pub fn adopt(&mut self, witness: Option<Evidence>) {
        if let Some(found) = witness {
            let tally = Tally {
                outcomes: 2,
                is_exact: false,
            };
            self.cases = vec![(found.answers.clone(), tally)];
            self.witness = Some(found);
        }
    }
}

/// The cases as a decision tree, without the conditions that change no count.
#[derive(PartialEq)]
enum Tree {
    Impossible,
    Leaf(Tally),
    Split(Condition, Box<[Tree; 2]>),
}

impl Tree {
    fn list(&self, answers: &mut Answers, cases: &mut Vec<(Answers, Tally)>) {
        match self {
            Self::Impossible => {}
            Self::Leaf(tally) => cases.push((answers.clone(), *tally)),
            Self::Split(condition, halves) => {
                for (value, half) in [true, false].into_iter().zip(halves.iter()) {
                    answers.push((*condition, value));
                    half.list(answers, cases);
                    answers.pop();
                }
            }
        }
    }
}

pub(super) struct Search<'a, S: System> {
    system: &'a mut S,
    orders: &'a Orders,
    ties: Option<&'a Ties>,
    limit: usize,
    /// Merges states, and leaves a condition open until it is read.
    is_lazy: bool,
    spent: usize,
    answers: Answers,
    witness: Option<Evidence>,
    /// The count of the witness's case.
    witness_tally: Option<Tally>,
    doubt: Option<String>,
}

impl<'a, S: System> Search<'a, S> {
    pub fn new(
        system: &'a mut S,
        orders: &'a Orders,
        ties: Option<&'a Ties>,
        limit: usize,
        is_lazy: bool,
    ) -> Self {
        Self {
            system,
            orders,
            ties,
            limit,
            is_lazy,
            spent: 0,
            answers: Vec::new(),
            witness: None,
            witness_tally: None,
            doubt: None,
        }
    }

    pub fn all_agree(mut self) -> bool {
        let mut waiting = vec![Vec::new()];
        while let Some(answers) = waiting.pop() {
            self.answers = answers;
            if !self.system.assume(&self.answers) {
                continue;
            }
            match self.walk(self.limit) {
                (_, Some(Halt::Ask(condition))) => waiting.extend(
                    [true, false].map(|it| [&self.answers[..], &[(condition, it)]].concat()),
                ),
                (walked, None) if walked.lost.is_none() && walked.ends.len() == 1 => {}
                _ => return false,
            }
        }
        true
    }

    /// It stops after `counting` states once it has a witness, and after `hunting` once it has a doubt.
    pub fn run(mut self, witness: Option<Evidence>, counting: usize, hunting: usize) -> Searched {
        self.witness = witness;
        let tree = self.split([counting, hunting]);
        let mut found = Searched {
            cases: Vec::new(),
            witness: None,
            doubt: self.doubt,
        };
        match tree {
            Some(tree) => {
                tree.list(&mut Vec::new(), &mut found.cases);
                found.witness = self.witness;
            }
            None => {
                found.doubt.get_or_insert(format!(
                    "it has more than {} states, the limit that `interference.max-states` sets",
                    self.limit
                ));
                found.adopt(self.witness);
                if let (Some(case), Some(tally)) = (found.cases.first_mut(), self.witness_tally) {
                    case.1 = tally;
                }
            }
        }
        found
    }

    fn walk(&mut self, limit: usize) -> (Walked, Option<Halt>) {
        let allowed = limit.min(self.limit).saturating_sub(self.spent);
        let mut left = allowed;
        let walk = Walk::new(self.system, self.orders, self.ties, self.is_lazy, &mut left);
        let walked = walk.run();
        self.spent += allowed - left;
        walked
    }

    /// `None` past the limit.
    fn split(&mut self, limits @ [counting, hunting]: [usize; 2]) -> Option<Tree> {
        if !self.system.assume(&self.answers) {
            return Some(Tree::Impossible);
        }
        let declared = (!self.is_lazy).then(|| self.system.conditions());
        let condition = match declared.and_then(|it| it.get(self.answers.len()).copied()) {
            Some(condition) => condition,
            None => match self.walk(match (&self.witness, &self.doubt) {
                (Some(_), _) => counting,
                (None, Some(_)) => hunting,
                (None, None) => self.limit,
            }) {
                (_, Some(Halt::Ask(condition))) => condition,
                (walked, halt) => {
                    let tally = self.tally(walked, halt.is_none());
                    return halt.is_none().then_some(Tree::Leaf(tally));
                }
            },
        };
        if self.answers.len() == MAX_CONDITIONS {
            let reason = format!("one case reads more than {MAX_CONDITIONS} conditions");
            self.doubt.get_or_insert(reason);
            return None;
        }
        let first = self.system.usual(condition).unwrap_or(true);
        let mut halves = [Tree::Impossible, Tree::Impossible];
        for value in [first, !first] {
            self.answers.push((condition, value));
            halves[usize::from(!value)] = self.split(limits)?;
            self.answers.pop();
        }
        Some(match halves {
            [Tree::Impossible, only] | [only, Tree::Impossible] => only,
            [one, other] if one == other => one,
            _ => Tree::Split(condition, Box::new(halves)),
        })
    }

    fn tally(&mut self, walked: Walked, is_whole: bool) -> Tally {
        let mut seen = FxHashSet::default();
        let (visible, hidden): (Vec<_>, Vec<_>) =
            (walked.ends.iter()).partition(|end| seen.insert(end.outcome.visible));
        let mut others = visible.iter().skip(1).chain(&hidden).take(CONTRASTS);
        let mut doubt = None;
        let evidence = others.find_map(|other| {
            let found = self.contrast([visible[0], other]);
            found
                .map_err(|reason| doubt = doubt.take().or(Some(reason)))
                .ok()
        });
        let is_shown = evidence.is_some() || doubt.is_none();
        let tally = Tally {
            outcomes: visible.len(),
            is_exact: is_whole && is_shown && walked.lost.is_none(),
        };
        self.doubt = (self.doubt.take().or(walked.lost)).or(doubt.filter(|_| !is_shown));
        let oddity = |it: &Evidence| {
            let is_odd = |(condition, value): &&(Condition, bool)| {
                self.system.usual(*condition) == Some(!value)
            };
            it.answers.iter().filter(is_odd).count()
        };
        if let Some(new) = evidence
            && (self.witness.as_ref()).is_none_or(|old| oddity(&new) < oddity(old))
        {
            (self.witness, self.witness_tally) = (Some(new), Some(tally));
        }
        tally
    }

    fn contrast(&mut self, ends: [&End; 2]) -> Result<Evidence, String> {
        self.spent += CONTRAST_COST;
        Ok(Evidence {
            difference: self.system.contrast(ends.map(|it| it.outcome))?,
            answers: self.answers.clone(),
            orders: ends.map(|it| it.order.clone()),
        })
    }
}
