//! Generated pointcuts and aspects parse to what was generated, however they are laid out and saved.

use fastrand::Rng;
use pickglass_aspectj::source::{AdviceKind, SourceFile};
use pickglass_aspectj::{Designator, Pointcut, Signature, TypePattern};

/// How tightly the text of a pointcut binds: 0 is `||`, 1 is `&&`, and 2 is all else.
type Tightness = u8;

fn primitive(random: &mut Rng) -> (Pointcut, String) {
    let class = random.choice(["Order", "shop..*", "a.b.Größe*"]).unwrap();
    let subtypes = random.bool();
    let written = format!("{class}{}", if subtypes { "+" } else { "" });
    let pattern = TypePattern {
        name: Some(class.to_owned()),
        subtypes,
    };
    let name = random.choice(["order", "android", "notes"]).unwrap();
    match random.u8(..3) {
        0 => (Pointcut::Within(pattern), format!("within({written})")),
        1 => {
            let (owner, name) = (None, name.to_owned());
            let text = format!("{name}()");
            (Pointcut::Reference { owner, name }, text)
        }
        _ => {
            let (parameters, is_open) = (random.usize(..3), random.bool());
            let mut list = vec!["Map<String, int[]>"; parameters];
            list.extend(is_open.then_some(".."));
            let signature = Signature {
                annotations: Vec::new(),
                declaring: pattern,
                name: name.to_owned(),
                parameters,
                is_open,
            };
            let text = format!("call(public * {written}.{name}({}))", list.join(", "));
            (Pointcut::Member(Designator::Call, signature), text)
        }
    }
}

/// `gaps` are what may stand between two tokens.
fn pointcut(random: &mut Rng, gaps: &[&str], depth: u8, least: Tightness) -> (Pointcut, String) {
    let gap = *random.choice(gaps).unwrap();
    let form = random.u8(..if depth == 0 { 1 } else { 5 });
    let mut inner = |least| pointcut(&mut random.fork(), gaps, depth - 1, least);
    let (tree, text, tightness) = match form {
        0 => return primitive(random),
        1 => {
            let (tree, text) = inner(2);
            (Pointcut::Not(Box::new(tree)), format!("!{gap}{text}"), 2)
        }
        2 => {
            let (tree, text) = inner(0);
            let text = format!("cflow({gap}{text})");
            (Pointcut::Flow(Box::new(tree)), text, 2)
        }
        _ => {
            let tightness = form - 3;
            let parts = (0..2 + depth % 2).map(|_| inner(tightness + 1));
            let (trees, texts): (Vec<_>, Vec<_>) = parts.unzip();
            match tightness {
                0 => (Pointcut::Any(trees), texts.join(&format!("{gap}||")), 0),
                _ => (Pointcut::All(trees), texts.join(&format!("&&{gap}")), 1),
            }
        }
    };
    match tightness < least || random.u8(..8) == 0 {
        true => (tree, format!("({text}{gap})")),
        false => (tree, text),
    }
}

#[test]
fn a_pointcut_parses_to_its_tree() {
    for seed in 0..500 {
        let (tree, text) = pointcut(&mut Rng::with_seed(seed), &["", " ", "\r\n\t"], 3, 0);
        assert_eq!(text.parse(), Ok(tree.clone()), "{text}");
        let in_words = text.replace("||", " or ").replace("&&", " and ");
        assert_eq!(in_words.replace('!', "not ").parse(), Ok(tree), "{text}");
    }
}

#[test]
fn an_aspect_has_the_advice_that_was_written_in_either_style() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let mut text = "package shop;\n// aspect Not {\n@Aspect aspect Audit {\n".to_owned();
        let mut expected = Vec::new();
        for number in 0..random.usize(1..5) {
            let kinds = [
                (AdviceKind::Before, "before()", "Before"),
                (AdviceKind::After, "after()", "After"),
                (AdviceKind::Around, "void around()", "Around"),
            ];
            let (kind, head, annotation) = random.choice(kinds).unwrap();
            let body = format!("{{ say(\"}}\", '{{', {number}); }}");
            let tree;
            if random.bool() {
                let written;
                (tree, written) = pointcut(&mut random, &["", "\n", "/* ) */", "// (\n"], 2, 0);
                text += &format!("  {head}: {written} {body}\n");
            } else {
                let written;
                (tree, written) = pointcut(&mut random, &["", " ", "\" +\n \"", "\\n"], 2, 0);
                text += &format!("  @{annotation}(\"{written}\")\n  void m{number}() {body}\n");
            }
            expected.push((kind, tree, body));
        }
        text += "}\n";
        for (start, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("\n\n", "\r")] {
            let saved = format!("{start}{}", text.replace('\n', line_end));
            let file = SourceFile::parse(&saved);
            assert_eq!(file.problems, [], "{saved}");
            assert_eq!(file.types[0].name, "shop/Audit");
            let found = file.types[0].advice.iter().map(|it| {
                let tree: Pointcut = it.pointcut.text().parse().unwrap();
                (it.kind, tree, saved[it.body.clone()].to_owned())
            });
            assert_eq!(Vec::from_iter(found), expected, "{saved}");
        }
    }
}
