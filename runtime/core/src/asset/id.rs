//! Identities that outlast edits.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

/// Saved games depend on this value: it maps typed words to GUIDs.
const WORD_NAMESPACE: Uuid = Uuid::from_u128(0x7c1e_52d4_9b3a_4f60_8e17_a4c9_05d2_6b38);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guid(pub u128);

impl Guid {
    /// The identity of `inner` when reached through `self`. Saved games depend on this mixing.
    pub fn then(self, inner: Self) -> Self {
        const ODD: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
        let mixed = (self.0.rotate_left(29).wrapping_mul(ODD) ^ inner.0).wrapping_mul(ODD);
        Self(mixed ^ (mixed >> 64))
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_u128(self.0).fmt(f)
    }
}

impl Serialize for Guid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Guid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Id::deserialize(deserializer).map(|id| id.guid)
    }
}

/// A GUID, or a word that stands for one, kept as it was typed. Ids compare by GUID.
/// The default is empty and means "not chosen yet".
#[derive(Clone, Default)]
pub struct Id {
    text: Arc<str>,
    guid: Guid,
}

impl Id {
    pub fn new(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let uuid = Uuid::try_parse(text)
            .unwrap_or_else(|_| Uuid::new_v5(&WORD_NAMESPACE, text.as_bytes()));
        Self { text: text.into(), guid: Guid(uuid.as_u128()) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn guid(&self) -> Guid {
        self.guid
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<Guid> for Id {
    fn from(guid: Guid) -> Self {
        Self { text: guid.to_string().into(), guid }
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.guid == other.guid
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.guid.hash(state);
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.guid.cmp(&other.guid)
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
