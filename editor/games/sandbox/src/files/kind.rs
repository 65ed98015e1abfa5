//! A `*.kind.ron` file: a sort of agent or object.

use std::fmt;

use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Args, Expr, Id, is_default};

use super::Rule;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// An agent or a brain that ships, or a brain of the sandbox, which makes it a bot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brain: Id,
    /// Any word. Those of two different teams are enemies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: String,
    /// A name in the Phosphor set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub icon: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// Bodies pass through it, as they do through a field or a pickup.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passable: bool,
    /// A person may take one over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub playable: bool,
    /// What its keys start as.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Args,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bars: Vec<Bar>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<Rule>,
}

impl Kind {
    pub const SUFFIX: &str = ".kind.ron";
    pub const USUAL_COLOR: Color = Color(0x8fa3bf);
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bar {
    pub value: Expr,
    /// What fills it; 1 if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// A sudden change shows as a number that floats up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbers: bool,
}

/// `0xRRGGBB`, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub u32);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_hex =
            |digits: &&str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let digits = text.strip_prefix('#').filter(is_hex);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(Self)
            .ok_or_else(|| format!("`{text}` is no colour, which is written as \"#e05a47\""))
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
