//! The platforms for which a jar can hold a native library.

use std::fmt;

use clap::ValueEnum;

/// The oldest glibc that the Linux libraries need, which is also the oldest that Rust supports.
pub const GLIBC: [u32; 2] = [2, 17];

/// Each is named as its folder under `native/` in the jar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxIntel,
    #[value(name = "linux-aarch64")]
    LinuxArm,
    #[value(name = "macos-x86_64")]
    MacIntel,
    #[value(name = "macos-aarch64")]
    MacArm,
    #[value(name = "windows-x86_64")]
    Windows,
}

impl Platform {
    /// The name by which rustup and rustc know it.
    pub fn target(self) -> &'static str {
        match self {
            Self::LinuxIntel => "x86_64-unknown-linux-gnu",
            Self::LinuxArm => "aarch64-unknown-linux-gnu",
            Self::MacIntel => "x86_64-apple-darwin",
            Self::MacArm => "aarch64-apple-darwin",
            Self::Windows => "x86_64-pc-windows-gnu",
        }
    }

    /// What `System.mapLibraryName("pickglass")` gives there.
    pub fn library_name(self) -> &'static str {
        match self {
            Self::LinuxIntel | Self::LinuxArm => "libpickglass.so",
            Self::MacIntel | Self::MacArm => "libpickglass.dylib",
            Self::Windows => "pickglass.dll",
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().expect("none is skipped");
        formatter.write_str(value.get_name())
    }
}
