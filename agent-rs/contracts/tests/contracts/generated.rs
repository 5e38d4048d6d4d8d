//! Generated diagrams have the rows that were generated, however they are written and saved.

use fastrand::Rng;
use pickglass_contracts::{End, RowKind};

use crate::read;

const NAMES: [&str; 3] = ["till", "stock", "größe"];

/// What has no part in a contract.
const NOISE: [&str; 8] = [
    "",
    "' a comment -> with : an arrow",
    "/' a block\nend '/",
    "== a divider ==",
    "...",
    "note over till : words",
    "note left of stock\n  end\nend note",
    "skinparam monochrome true",
];

struct Diagram {
    random: Rng,
    text: String,
    /// Each with its line, and for an arrow its two ends.
    rows: Vec<(u32, RowKind, Option<[End; 2]>)>,
}

impl Diagram {
    fn generate(seed: u64) -> Self {
        let mut diagram = Self {
            random: Rng::with_seed(seed),
            text: "@startuml\ntitle Sale\n".to_owned(),
            rows: Vec::new(),
        };
        for name in NAMES {
            diagram.text += &format!("participant \"shop.Thing\" as {name}\n");
        }
        let ends = [End::Outside, End::Lifeline(0)];
        diagram.row("[-> till : sell(..)", RowKind::Call, Some(ends));
        diagram.operand(0, 3);
        diagram.row("[<-- till", RowKind::Return, Some([ends[1], ends[0]]));
        diagram.text += "@enduml\n";
        diagram
    }

    fn row(&mut self, text: &str, kind: RowKind, ends: Option<[End; 2]>) {
        if self.random.u8(..3) == 0 {
            self.text.extend([self.random.choice(NOISE).unwrap(), "\n"]);
        }
        let [before, after] = [(); 2].map(|()| self.random.choice(["", "  ", "\t"]).unwrap());
        self.text.extend([before, text, after, "\n"]);
        (self.rows).push((self.text.lines().count() as u32, kind, ends));
    }

    fn operand(&mut self, caller: usize, depth: u8) {
        for _ in 0..self.random.usize(1..3) {
            match self.random.u8(..if depth == 0 { 1 } else { 3 }) {
                0 | 1 => self.call(caller, depth),
                _ => self.fragment(caller, depth - 1),
            }
        }
    }

    fn call(&mut self, caller: usize, depth: u8) {
        let callee = (caller + self.random.usize(1..NAMES.len())) % NAMES.len();
        let (from, to) = (NAMES[caller], NAMES[callee]);
        let arrows = [
            format!("{from} -> {to} : "),
            format!("{from}->{to}:"),
            format!("{to} <- {from} : "),
            format!("{from} -[#red]> {to} : "),
        ];
        let arguments = ["", "..", "_, =f(1, \")\")"];
        let text = format!(
            "{}m{}({})",
            self.random.choice(arrows).unwrap(),
            self.rows.len(),
            self.random.choice(arguments).unwrap()
        );
        let ends = [caller, callee].map(End::Lifeline);
        self.row(&text, RowKind::Call, Some(ends));
        if depth > 0 && self.random.bool() {
            self.operand(callee, depth - 1);
        }
        let answer = format!("{to} --> {from} : =true");
        self.row(&answer, RowKind::Return, Some([ends[1], ends[0]]));
    }

    fn fragment(&mut self, caller: usize, depth: u8) {
        let heads = [
            ("loop 1..3", RowKind::Loop),
            ("LOOP [more()]", RowKind::Loop),
            ("opt", RowKind::Opt),
            ("Opt a > b", RowKind::Opt),
            ("alt [a]", RowKind::Alt),
        ];
        let (head, kind) = self.random.choice(heads).unwrap();
        self.row(head, kind, None);
        self.operand(caller, depth);
        if kind == RowKind::Alt {
            self.row("else", RowKind::Else, None);
            self.operand(caller, depth);
        }
        self.row("end", RowKind::End, None);
    }
}

#[test]
fn a_diagram_has_its_rows_with_either_line_end() {
    for seed in 0..200 {
        let Diagram { text, rows, .. } = Diagram::generate(seed);
        for saved in [text.replace('\n', "\r\n"), text.trim_end().to_owned()] {
            let library = read(&saved).unwrap_or_else(|faults| panic!("{text}{faults:?}"));
            let found = library.contracts[0].rows.iter().map(|it| {
                let is_arrow = matches!(it.kind, RowKind::Call | RowKind::Return);
                (it.line, it.kind, is_arrow.then_some([it.from, it.to]))
            });
            assert_eq!(Vec::from_iter(found), rows, "{text}");
        }
    }
}

#[test]
fn a_misspelt_receiver_is_found_on_its_line() {
    for seed in 0..100 {
        let mut diagram = Diagram::generate(seed);
        let calls = diagram.rows.iter().filter(|it| it.1 == RowKind::Call);
        let line = (diagram.random.choice(Vec::from_iter(calls))).unwrap().0;
        let mut lines = Vec::from_iter(diagram.text.lines());
        lines[line as usize - 1] = "till -> stok : m()";
        let faults = read(&lines.join("\n")).unwrap_err();
        assert_eq!((&*faults[0].file, faults[0].line), ("shop.puml", line));
        assert!(faults[0].title.contains("`stok`"), "{faults:?}");
    }
}
