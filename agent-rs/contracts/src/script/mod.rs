//! The Java classes that hold a diagram's or a launch block's code.
//!
//! A script names nothing of Pickglass. It is a `BiFunction` from the number of a piece and a
//! value, and reaches its monitor through another.

pub mod access;
pub mod contract;
pub mod launch;

pub use access::publish;

use crate::classes::package;
use crate::java::Java;

/// How the simple name of every script's class starts.
pub const SCRIPT_NAME: &str = "PickglassScript_";

const FUNCTION: &str =
    "java.util.function.BiFunction<java.lang.Integer, java.lang.Object, java.lang.Object>";

/// The numbers by which a script calls its host, as in `PickglassScript.java`.
mod host {
    pub const COVER: u8 = 0;
    pub const ENABLE: u8 = 1;
    pub const DISABLE: u8 = 2;
    pub const DEPLOY: u8 = 3;
}

#[derive(Debug)]
pub struct Script {
    /// The internal name.
    pub name: String,
    /// A class in whose package and loader it lives.
    pub anchor: String,
    /// The user's file.
    pub file: String,
    pub source: String,
    /// For each line of the source, the line of that file.
    pub lines: Vec<u32>,
    /// The names that its code may mean, to suggest one.
    pub vocabulary: Vec<String>,
}

impl Script {
    /// Starts the class. The caller writes its method `$run`, and its closing brace.
    fn open(number: usize, anchor: &str, place: (&str, u32), imports: &[Java]) -> Self {
        let (file, line) = place;
        let (own, package) = (format!("{SCRIPT_NAME}{number}"), package(anchor));
        let mut script = Self {
            name: format!("{package}/{own}")
                .trim_start_matches('/')
                .to_owned(),
            anchor: anchor.to_owned(),
            file: file.to_owned(),
            source: String::new(),
            lines: Vec::new(),
            vocabulary: Vec::new(),
        };
        if !package.is_empty() {
            script.add(line, &format!("package {};", package.replace('/', ".")));
        }
        for import in imports {
            script.add(import.line, &format!("import {};", import.text));
        }
        // Piece -1 makes another instance, which spares the runtime a reflective call.
        script.add(
            line,
            &format!(
                "public final class {own} implements {FUNCTION} {{
                {FUNCTION} $host;
                public java.lang.Object apply(java.lang.Integer $piece, java.lang.Object $value) {{
                  if ($piece == -1) {{ {own} $made = new {own}(); $made.$host = ({FUNCTION}) $value; return $made; }}
                  try {{ return $run($piece, $value); }}
                  catch (java.lang.Throwable $thrown) {{ throw {own}.<java.lang.RuntimeException>$raise($thrown); }}
                }}
                static <$T extends java.lang.Throwable> $T $raise(java.lang.Throwable $thrown) throws $T {{ throw ($T) $thrown; }}"
            ),
        );
        script
    }

    /// Adds our own code, all of which stands for one line of the user's.
    fn add(&mut self, line: u32, code: &str) {
        for own in code.lines() {
            self.source.extend([own.trim(), "\n"]);
            self.lines.push(line);
        }
    }

    /// Adds the user's code between some of ours, each on lines of its own.
    fn wrap(&mut self, before: &str, java: &Java, after: &str) {
        self.add(java.line, before);
        let mut last = java.line;
        for (line, text) in (java.line..).zip(java.text.lines()) {
            self.add(line, if text.is_empty() { " " } else { text });
            last = line;
        }
        self.add(last, after);
    }

    /// The user's line for one of the source's, counted from 1.
    pub fn line(&self, own: u32) -> u32 {
        let found = self.lines.get((own as usize).saturating_sub(1));
        found.or(self.lines.last()).copied().unwrap_or(1)
    }
}
