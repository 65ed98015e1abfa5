//! Powers, trigonometry and angles, through `libm`, so that every platform gives the same bits.
//!
//! The signatures in saved games hash these enums, so new variants go last.

use super::operator::dot;
use crate::raw::Raw;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum UnaryMath {
    Exp,
    Ln,
    SignInt,
    SignFloat,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Radians,
    Degrees,
    Angle,
    Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum BinaryMath {
    Pow,
    Atan2,
    AngleBetween,
    Rotate,
    Cross2,
    Cross3,
}

impl UnaryMath {
    #[inline(never)]
    pub fn apply(self, a: Raw) -> Raw {
        let [x, y, _] = a.get::<[f32; 3]>();
        floats([match self {
            Self::Exp => libm::expf(x),
            Self::Ln => libm::logf(x),
            Self::SignInt => return Raw::of(a.get::<i32>().signum()),
            Self::SignFloat if x == 0.0 => 0.0,
            Self::SignFloat => x.signum(),
            Self::Sin => libm::sinf(x),
            Self::Cos => libm::cosf(x),
            Self::Tan => libm::tanf(x),
            // Rounding can take the dot product of two directions just past 1.
            Self::Asin => libm::asinf(x.clamp(-1.0, 1.0)),
            Self::Acos => libm::acosf(x.clamp(-1.0, 1.0)),
            Self::Radians => x * (std::f32::consts::PI / 180.0),
            Self::Degrees => x * (180.0 / std::f64::consts::PI) as f32,
            Self::Angle => atan2(y, x),
            Self::Direction => return floats([libm::cosf(x), libm::sinf(x)]),
        }])
    }
}

impl BinaryMath {
    #[inline(never)]
    pub fn apply(self, a: Raw, b: Raw) -> Raw {
        let ([ax, ay, az], [bx, by, bz]) = (a.get::<[f32; 3]>(), b.get::<[f32; 3]>());
        let cross = || floats([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]);
        match self {
            Self::Pow => floats([libm::powf(ax, bx)]),
            Self::Atan2 => floats([atan2(ax, bx)]),
            Self::AngleBetween => floats([atan2(dot(cross(), cross()).sqrt(), dot(a, b))]),
            Self::Rotate => {
                let (sin, cos) = (libm::sinf(bx), libm::cosf(bx));
                floats([ax * cos - ay * sin, ax * sin + ay * cos])
            }
            Self::Cross2 => floats([ax * by - ay * bx]),
            Self::Cross3 => cross(),
        }
    }
}

/// Of floats or vectors with this many parts. It gives exactly `to` at 1.
pub fn lerp(parts: u8, from: Raw, to: Raw, share: f32) -> Raw {
    if share == 1.0 {
        return to;
    }
    let (from, to) = (from.get::<[f32; 3]>(), to.get::<[f32; 3]>());
    floats([0, 1, 2].map(|part| {
        if part < usize::from(parts) { from[part] + (to[part] - from[part]) * share } else { 0.0 }
    }))
}

/// Adding zero clears the sign of a zero, which would otherwise give a zero vector the angle π.
fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y + 0.0, x + 0.0)
}

/// Processors differ in the bits of a NaN that they make, so there is only one here.
fn floats<const N: usize>(parts: [f32; N]) -> Raw {
    const NAN: u32 = 0x7fc0_0000;
    let bits = |part: &f32| if part.is_nan() { NAN } else { part.to_bits() };
    Raw([0, 1, 2].map(|nth| parts.get(nth).map_or(0, bits)))
}
