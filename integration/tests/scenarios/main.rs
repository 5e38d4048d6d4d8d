//! What is known to break tools of this kind, where no build tool has a part in it.

mod aspects_across_modules;
mod jvm;
mod modules;
mod mutants;
mod namesakes;
mod pointcuts;
mod weaving;
