//! Makes up small sets of advice on `World.work`, each in an aspect of its own.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Code,
    Annotation,
    Spring,
}

/// `#` is any small number, `?` any condition and `~` any statement. The first few commute with one another.
const STATEMENTS: [&str; 20] = [
    "w.a += #;",
    "World.count++;",
    "System.out.println(\"seen #\");",
    "w.a -= x;",
    "if (w.on) { w.a += #; }",
    "w.b |= #;",
    "w.a *= #;",
    "w.a = #;",
    "w.b = w.a + x;",
    "w.b = Math.max(w.b, x);",
    "w.on = !w.on;",
    "w.on = ?;",
    "w.trace.add(s);",
    "w.trace.add(\"t#\");",
    "System.out.println(\"a is \" + w.a);",
    "System.out.println(s + JOIN_POINT.getArgs()[0]);",
    "if (?) { ~ }",
    "if (?) { ~ } else { ~ }",
    "if (?) { throw new IllegalStateException(\"no #\"); }",
    "for (int i# = 0; i# < 2; i#++) { World.count += x; }",
];

const CONDITIONS: [&str; 8] = [
    "w.on",
    "!w.on",
    "x > #",
    "x == #",
    "w.a < x",
    "w.a + w.b > #",
    "x % 2 == 0",
    "s.equals(\"a\")",
];

/// `GO(..)` proceeds.
const AROUNDS: [&str; 12] = [
    "~ return GO(x, s);",
    "try { return GO(x, s); } finally { ~ }",
    "return GO(x + #, s);",
    "return GO(x, s) + #;",
    "int r = GO(x, s); ~ return r;",
    "return GO(x * #, s);",
    "return GO(x, s + \"#\");",
    "return GO(x, s.toUpperCase());",
    "return GO(x, s) * #;",
    "if (?) { return #; } return GO(x, s);",
    "try { return GO(x, s); } catch (IllegalStateException e) { ~ return #; }",
    "try { return GO(x, s); } catch (IllegalStateException e) { return GO(x, s); }",
];

const KINDS: [&str; 8] = [
    "Before",
    "Before",
    "After",
    "AfterReturning",
    "AfterThrowing",
    "Around",
    "Around",
    "Around",
];

pub struct Generator {
    random: Rng,
    /// Whether it keeps to what mostly commutes.
    is_mild: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            is_mild: seed.is_multiple_of(4),
        }
    }

    /// The sources of the aspects `A0`, `A1` and so on, which apply to `Base` in their package.
    pub fn aspects(&mut self, is_spring: bool) -> Vec<String> {
        let designator = if is_spring || self.random.bool() {
            "execution"
        } else {
            "call"
        };
        let aspects = (0..self.random.usize(2..4)).map(|number| {
            let style = match is_spring {
                true => Style::Spring,
                false => self.pick(&[Style::Code, Style::Annotation], 2),
            };
            self.aspect(number, style, designator)
        });
        aspects.collect()
    }

    fn pick<T: Copy>(&mut self, all: &[T], mild: usize) -> T {
        all[self
            .random
            .usize(..if self.is_mild { mild } else { all.len() })]
    }

    fn expand(&mut self, template: &str, depth: u32) -> String {
        let number = self.random.u32(1..5).to_string();
        let expand = |character| match character {
            '#' => number.clone(),
            '?' => {
                let condition = self.pick(&CONDITIONS, 4);
                self.expand(condition, depth)
            }
            '~' => {
                let statement = self.pick(&STATEMENTS[..if depth > 1 { 16 } else { 20 }], 6);
                format!("{{ {} }}", self.expand(statement, depth + 1))
            }
            other => other.to_string(),
        };
        template.chars().map(expand).collect()
    }

    fn aspect(&mut self, number: usize, style: Style, designator: &str) -> String {
        let kind = self.pick(&KINDS, KINDS.len());
        let body = match kind {
            "Around" => self.pick(&AROUNDS, 5),
            "AfterReturning" => self.pick(&["~", "w.a += r;", "w.b = r;"], 2),
            _ => self.pick(&["~", "~ ~"], 2),
        };
        let body = self.expand(body, 0);
        let residue =
            (style != Style::Spring && self.random.u8(..3) == 0).then(|| self.expand("?", 0));
        let pointcut =
            format!("{designator}(int PACKAGE.Base.work(..)) && target(w) && args(x, s)");
        let formals = "World w, int x, String s";
        let thrown = self.pick(&["IllegalStateException", "RuntimeException"], 2);
        if style == Style::Code {
            let head = match kind {
                "Around" => format!("int around({formals})"),
                "Before" => format!("before({formals})"),
                "AfterReturning" => format!("after({formals}) returning(int r)"),
                "AfterThrowing" => format!("after({formals}) throwing({thrown} e)"),
                _ => format!("after({formals})"),
            };
            let residue = residue.map_or(String::new(), |it| format!(" && if({it})"));
            let body = body
                .replace("GO(", "proceed(w, ")
                .replace("JOIN_POINT", "thisJoinPoint");
            return format!("aspect A{number} {{ {head}: {pointcut}{residue} {{ {body} }} }}");
        }
        let (element, extra) = match kind {
            "AfterReturning" => (", returning = \"r\"", ", int r".to_owned()),
            "AfterThrowing" => (", throwing = \"e\"", format!(", {thrown} e")),
            _ => ("", String::new()),
        };
        let (result, join_point) = if kind == "Around" {
            ("Object", "ProceedingJoinPoint")
        } else {
            ("void", "JoinPoint")
        };
        let leading = if style == Style::Spring { "" } else { "w, " };
        let mut parts = body.split("GO(");
        let start = parts.next().unwrap().to_owned();
        let body = parts.fold(start, |text, part| {
            let mut depth = 1;
            let end = part.find(|it| {
                depth += i32::from(it == '(') - i32::from(it == ')');
                depth == 0
            });
            match part.split_at(end.unwrap()) {
                ("x, s", rest) => format!("{text}(Integer) point.proceed({rest}"),
                (arguments, rest) => format!(
                    "{text}(Integer) point.proceed(new Object[] {{ {leading}{arguments} }}{rest}"
                ),
            }
        });
        let test = residue.map_or("{}".to_owned(), |it| format!("{{ return {it}; }}"));
        let (residue, returns) = if test == "{}" {
            ("", "void")
        } else {
            (" && if()", "static boolean")
        };
        format!(
            "@Aspect class A{number} {{
               @Pointcut(\"{pointcut}{residue}\") public {returns} own{number}({formals}) {test}
               @{kind}(value = \"own{number}(w, x, s)\"{element})
               public {result} advise({join_point} point, {formals}{extra}) {} {{ {} }}
             }}",
            if kind == "Around" {
                "throws Throwable"
            } else {
                ""
            },
            body.replace("JOIN_POINT", "point"),
        )
    }
}
