//! The notation, with no classes and no JVM.

mod generated;
mod limits;

use pickglass_contracts::{Fault, Library};
use pickglass_record::ContractFile;

fn read(text: &str) -> Result<Library, Vec<Fault>> {
    let file = ContractFile {
        path: "shop.puml".to_owned(),
        text: text.to_owned(),
    };
    Library::read(&[file], &mut Vec::new())
}
