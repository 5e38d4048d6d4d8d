//! The ids of a report's items.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh64::Xxh64;

/// 16 hex digits that survive edits outside the item's member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

impl Id {
    /// XXH64, with seed 0, of the kind of item and the parts of its key, each followed by a zero byte.
    ///
    /// Users keep ids in `[[ignore]]`, so neither this nor any item's key may ever change.
    pub fn of(kind: &str, key: &[&str]) -> Self {
        let mut hash = Xxh64::new(0);
        for part in [kind].iter().chain(key) {
            hash.update(part.as_bytes());
            hash.update(&[0]);
        }
        Self(hash.digest())
    }

    pub fn of_test(module: &str, unique_id: &str) -> Self {
        Self::of("test", &[module, unique_id])
    }

    /// Reads exactly 16 hex digits.
    pub fn parse(text: &str) -> Option<Self> {
        let well_formed = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16)
            .ok()
            .filter(|_| well_formed)
            .map(Self)
    }

    /// A large report holds millions of ids, and this is several times quicker than `{:016x}`.
    fn with_text<T>(self, consume: impl FnOnce(&str) -> T) -> T {
        let digits: [u8; 16] = std::array::from_fn(|index| {
            b"0123456789abcdef"[(self.0 >> (60 - 4 * index)) as usize & 15]
        });
        consume(std::str::from_utf8(&digits).expect("hex digits are ASCII"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| formatter.write_str(text))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_text(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Cow::<str>::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| de::Error::custom("an id must be 16 hex digits"))
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Survives edits outside the item's member.",
            "type": "string",
            "pattern": "^[0-9a-f]{16}$",
        })
    }
}
