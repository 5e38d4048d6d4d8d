//! What advice did. The order of fields and variants here is part of the stored format.
//!
//! Advice also runs in classes that are not measured, and through proxies that have no class file.
//! So these name a class by its content or by its name, and not by a [`ClassId`](crate::ClassId).

use serde::{Deserialize, Serialize};

/// The XXH3 hash, of 64 bits, of a class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(pub u64);

impl Digest {
    pub fn of(class_file: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(class_file))
    }
}

/// As a [`Site`](crate::Site).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WovenSite {
    pub class: Digest,
    pub method: u16,
    pub instruction: u32,
}

/// A method, with the internal name of the class that declares it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberName {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

/// The advice that one of Spring's proxies has for a method.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Chain {
    /// The internal name of the bean's class.
    pub bean: String,
    /// The method that a call ends in.
    pub method: MemberName,
    /// False if the proxy cannot intercept it: it is private, or final, or in none of its interfaces.
    pub is_exposed: bool,
    /// Outermost first.
    pub links: Vec<Link>,
}

/// One advice of a chain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Link {
    /// The internal name of the aspect, or of the interceptor's class.
    pub aspect: String,
    /// `None` for an interceptor.
    pub method: Option<MemberName>,
    pub kind: LinkKind,
    /// Whether Spring tests its pointcut again at each call.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum LinkKind {
    Before,
    After,
    AfterReturning,
    AfterThrowing,
    Around,
}

/// Something that advice did, or was kept from doing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Crossing {
    Advised {
        by: Caller,
        event: Event,
    },
    /// A call went to a bean that has a proxy, and not through it.
    Bypassed {
        bean: String,
        method: MemberName,
        from: crate::Assertion,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Caller {
    /// A call to advice or to an around body, or a jump past one.
    Woven(WovenSite),
    Proxy {
        method: MemberName,
        link: Link,
    },
    /// Code that has no probes, or that calls advice as a plain method.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Event {
    Ran,
    /// Around advice ended, and had not proceeded on its own thread.
    Skipped,
    Proceeded,
    /// On another thread, or after the advice had ended.
    ProceededElsewhere,
    Declined,
    /// The advice came to its first instruction, or to that of a handler.
    Entered(WovenSite),
    /// The advice took a branch.
    Took {
        from: WovenSite,
        to: u32,
    },
}
