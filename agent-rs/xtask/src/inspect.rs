//! Reads a cross-built library for what would keep it from loading, since it cannot be run here.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::macho::{CS_ADHOC, LC_CODE_SIGNATURE, LinkeditDataCommand};
use object::read::macho::MachOFile64;
use object::{Architecture, BigEndian, BinaryFormat, Endianness, ImportFlags, Object, ObjectKind};
use pickglass_testkit::{files_under, jdk, run};
use sha2::{Digest, Sha256};

use crate::platform::{GLIBC, Platform};

// How the names start of the libraries that every installation of a system has, in lower case.
const LINUX: &[&str] = &[
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
    "ld-linux-",
];
const MACOS: &[&str] = &[
    "/usr/lib/libsystem.b.dylib",
    "/usr/lib/libiconv.2.dylib",
    "/usr/lib/libcharset.1.dylib",
];
const WINDOWS: &[&str] = &[
    "api-ms-win-",
    "advapi32.dll",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "ntdll.dll",
    "oleaut32.dll",
    "psapi.dll",
    "userenv.dll",
    "ws2_32.dll",
];

/// The symbols that the JVM will look up for the native methods of the classes in a folder.
pub fn native_methods(classes: &Path) -> Result<BTreeSet<String>> {
    let listing = run(jdk()
        .tool("javap")
        .arg("-private")
        .args(files_under(classes, "class")));
    let mut symbols = BTreeSet::new();
    let mut class = "";
    for line in listing.stdout.lines() {
        let (head, _) = line.split_once('(').unwrap_or((line, ""));
        let words = Vec::from_iter(head.split_whitespace());
        if let Some(pair) = words.windows(2).find(|pair| pair[0] == "class") {
            class = pair[1];
        } else if let (true, Some(method)) = (words.contains(&"native"), words.last()) {
            // JNI specification, "Resolving Native Method Names".
            let name = format!("{class}.{method}").replace('_', "_1");
            let name = name.replace('$', "_00024").replace('.', "_");
            symbols.insert(format!("Java_{name}"));
        }
    }
    ensure!(!symbols.is_empty(), "javap listed no native method");
    Ok(symbols)
}

/// Fails unless `library` is for `platform`, exports `symbols`, and needs only the system.
pub fn check(library: &Path, platform: Platform, symbols: &BTreeSet<String>) -> Result<()> {
    let name = library.display();
    let faults = faults(&fs::read(library)?, platform, symbols)
        .with_context(|| format!("cannot read {name} as a library"))?;
    let list = faults.join("\n  ");
    ensure!(
        faults.is_empty(),
        "{name} would not load on {platform}:\n  {list}"
    );
    Ok(())
}

fn faults(bytes: &[u8], platform: Platform, symbols: &BTreeSet<String>) -> Result<Vec<String>> {
    let (format, architecture, system) = match platform {
        Platform::LinuxIntel => (BinaryFormat::Elf, Architecture::X86_64, LINUX),
        Platform::LinuxArm => (BinaryFormat::Elf, Architecture::Aarch64, LINUX),
        Platform::MacIntel => (BinaryFormat::MachO, Architecture::X86_64, MACOS),
        Platform::MacArm => (BinaryFormat::MachO, Architecture::Aarch64, MACOS),
        Platform::Windows => (BinaryFormat::Pe, Architecture::X86_64, WINDOWS),
    };
    let file = object::File::parse(bytes)?;
    let found = (file.format(), file.architecture(), file.kind());
    if found != (format, architecture, ObjectKind::Dynamic) {
        return Ok(vec![format!("it is {found:?}")]);
    }

    let mut faults = BTreeSet::new();
    let mut exported = BTreeSet::new();
    for export in file.exports()? {
        let name = export?.into_name().into_name().unwrap_or_default();
        // Mach-O puts an underscore before each name.
        exported.insert(text(&name).trim_start_matches('_').to_owned());
    }
    let missing = symbols.difference(&exported);
    faults.extend(missing.map(|symbol| format!("it does not export {symbol}")));

    for library in file.import_libraries()? {
        let name = text(library?.name());
        if !system.iter().any(|it| name.to_lowercase().starts_with(it)) {
            faults.insert(format!("it needs {name}, which a system may not have"));
        }
    }
    for import in file.imports()? {
        if let ImportFlags::Elf {
            version: Some(version),
            ..
        } = import?.flags()
            && is_too_new(&text(version))
        {
            faults.insert(format!("it needs {}", text(version)));
        }
    }
    // On arm64, macOS kills a process that loads unsigned code.
    if platform == Platform::MacArm && !is_signed_ad_hoc(bytes)? {
        faults.insert("it has no ad-hoc signature that matches its contents".to_owned());
    }
    Ok(Vec::from_iter(faults))
}

fn text(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}

fn is_too_new(version: &str) -> bool {
    let Some(numbers) = version.strip_prefix("GLIBC_") else {
        return false;
    };
    let numbers = numbers.split('.').map(|it| it.parse().unwrap_or(u32::MAX));
    numbers.gt(GLIBC)
}

/// Whether the signature holds the hash of every page before it.
fn is_signed_ad_hoc(bytes: &[u8]) -> Result<bool> {
    let file = MachOFile64::<Endianness>::parse(bytes)?;
    let mut commands = file.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        if command.cmd() != LC_CODE_SIGNATURE {
            continue;
        }
        let place = command.data::<LinkeditDataCommand<Endianness>>()?;
        let mut blobs = place.code_signature(file.endian(), bytes)?.blobs();
        while let Some(blob) = blobs.next()? {
            let Some(directory) = blob.code_directory()? else {
                continue;
            };
            let header = directory.header();
            let signed = &bytes[..place.dataoff.get(file.endian()) as usize];
            let mut pages = (0..).zip(signed.chunks(1 << header.page_size));
            return Ok(header.flags.get(BigEndian).contains(CS_ADHOC)
                && directory.code_limit() == signed.len() as u64
                && pages.all(|(index, page)| {
                    directory.code_hash(index) == Ok(&Sha256::digest(page)[..])
                }));
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        let versions = ["GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.18", "GLIBC_PRIVATE"];
        assert_eq!(versions.map(is_too_new), [false, false, true, true]);
    }

    #[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
    #[test]
    fn a_program_from_the_usual_linker_is_refused_for_each_reason() {
        let bytes = fs::read(std::env::current_exe().unwrap()).unwrap();
        let symbols = BTreeSet::from(["Java_A_b".to_owned()]);
        let said = |platform| faults(&bytes, platform, &symbols).unwrap().join("\n");
        for platform in [Platform::LinuxArm, Platform::MacIntel, Platform::Windows] {
            assert!(said(platform).starts_with("it is (Elf, X86_64"));
        }
        let said = said(Platform::LinuxIntel);
        for fault in ["export Java_A_b", "needs GLIBC_2.", "needs libgcc_s.so.1"] {
            assert!(said.contains(fault), "{said}");
        }
    }
}
