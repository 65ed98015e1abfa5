//! The source text of an expression.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Arguments by parameter name.
pub type Args = BTreeMap<String, Expr>;

/// Saved as a string, or bare when it is just a number or a bool. Empty means "not given".
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expr(pub String);

impl Expr {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }

    /// The value, if the whole expression is one finite number.
    pub fn as_number(&self) -> Option<f32> {
        self.0.trim().parse::<f32>().ok().filter(|number| number.is_finite())
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for Expr {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<f32> for Expr {
    fn from(number: f32) -> Self {
        Self(format!("{number:?}"))
    }
}

impl From<i32> for Expr {
    fn from(number: i32) -> Self {
        Self(number.to_string())
    }
}

impl From<bool> for Expr {
    fn from(flag: bool) -> Self {
        Self(flag.to_string())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Bare only when reading it back gives the same text.
        let text = self.as_str();
        if let Ok(flag) = text.parse::<bool>() {
            serializer.serialize_bool(flag)
        } else if let Some(int) = text.parse::<i64>().ok().filter(|int| int.to_string() == text) {
            serializer.serialize_i64(int)
        } else if let Some(float) =
            text.parse::<f64>().ok().filter(|x| x.is_finite() && format!("{x:?}") == text)
        {
            serializer.serialize_f64(float)
        } else {
            serializer.serialize_str(text)
        }
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ExprVisitor)
    }
}

struct ExprVisitor;

impl Visitor<'_> for ExprVisitor {
    type Value = Expr;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true, false, or an expression in quotes")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Expr, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, int: i64) -> Result<Expr, E> {
        Ok(Expr(int.to_string()))
    }

    fn visit_u64<E>(self, int: u64) -> Result<Expr, E> {
        Ok(Expr(int.to_string()))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Expr, E> {
        Ok(Expr(format!("{float:?}")))
    }

    fn visit_str<E>(self, text: &str) -> Result<Expr, E> {
        Ok(text.into())
    }
}
