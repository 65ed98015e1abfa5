//! A game's world, as shapes in named layers.
//!
//! The link sends these by name to editors of later releases: rename nothing, and give a new field a default.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wiles_runtime::Entity;

use crate::shape::{Geometry, Point, Shape};

/// Further shapes replace the last, and further layers join the last.
const MOST_SHAPES: usize = 100_000;
pub(crate) const MOST_LAYERS: usize = 64;

/// How the game's axes lie on the screen. A 3D world is seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Axes {
    /// A 2D world as in mathematics, or a right-handed 3D one in which Z is up.
    #[default]
    XRightYUp,
    /// A 2D world as on a screen, or a left-handed 3D one in which Z is up, such as Unreal's.
    XRightYDown,
    /// A right-handed 3D world in which Y is up, such as Bevy's or Godot's.
    XRightZDown,
    /// A left-handed 3D world in which Y is up, such as Unity's.
    XRightZUp,
}

impl Axes {
    /// To the right and down, in the game's units.
    #[doc(hidden)]
    pub fn project(self, Point([x, y, z]): Point) -> [f32; 2] {
        match self {
            Self::XRightYUp => [x, -y],
            Self::XRightYDown => [x, y],
            Self::XRightZDown => [x, z],
            Self::XRightZUp => [x, -z],
        }
    }
}

/// What a game draws of its world for one frame. Later layers cover earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    #[serde(default)]
    axes: Axes,
    layers: Vec<Arc<Layer>>,
    /// The static layers of the frame before.
    #[serde(skip)]
    kept: Vec<Arc<Layer>>,
}

/// Shapes that the designer can show or hide together. It holds up to 100,000.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    name: String,
    /// Of a static layer.
    #[serde(default)]
    revision: Option<u64>,
    shapes: Vec<Shape>,
    /// Its shapes are left out, since the receiver has them.
    #[serde(default)]
    is_elided: bool,
}

impl Scene {
    pub(crate) fn of(axes: Axes, layers: Vec<Arc<Layer>>) -> Self {
        Self { axes, layers, kept: Vec::new() }
    }

    /// Says how the game's axes lie on the screen.
    pub fn set_axes(&mut self, axes: Axes) {
        self.axes = axes;
    }

    /// The layer of this name, which starts each frame empty. A scene holds up to 64.
    pub fn layer(&mut self, name: &str) -> &mut Layer {
        let index = self.layers.iter().position(|layer| layer.name == name).unwrap_or_else(|| {
            if self.layers.len() < MOST_LAYERS {
                self.layers.push(Arc::new(Layer { name: name.to_owned(), ..Layer::default() }));
            }
            self.layers.len() - 1
        });
        Arc::make_mut(&mut self.layers[index])
    }

    /// A layer that seldom changes, such as the walls. Ask for it in every frame: it is drawn and
    /// sent once, and after that this gives `None` until `revision` changes.
    pub fn static_layer(&mut self, name: &str, revision: u64) -> Option<&mut Layer> {
        let is_it = |layer: &Arc<Layer>| layer.name == name && layer.revision == Some(revision);
        if let Some(index) = self.kept.iter().position(is_it) {
            self.layers.push(self.kept.swap_remove(index));
        }
        if self.layers.iter().any(is_it) {
            return None;
        }
        let layer = self.layer(name);
        layer.revision = Some(revision);
        Some(layer)
    }
}

#[doc(hidden)]
impl Scene {
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// A static layer is the same allocation from frame to frame.
    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.layers
    }

    /// Empties it for the game to draw again.
    pub fn begin_frame(&mut self) {
        self.kept = std::mem::take(&mut self.layers);
        self.kept.retain(|layer| layer.revision.is_some());
    }

    /// Where each agent and object is, as [`Axes::project`] gives it.
    pub fn positions(&self) -> HashMap<Entity, [f32; 2]> {
        let mut positions = HashMap::new();
        let shapes = self.layers.iter().flat_map(|layer| &layer.shapes);
        for shape in shapes.filter(|shape| shape.owner != Entity::None) {
            let at = shape.anchor().map(|at| self.axes.project(at));
            if let Some(at) = at.filter(|at| at.iter().all(|it| it.is_finite())) {
                positions.entry(shape.owner).or_insert(at);
            }
        }
        positions
    }

    /// A copy for a receiver that has `sent`, without the shapes of the static layers in both.
    pub fn elide(&self, sent: &Self) -> Self {
        let elide = |layer: &Arc<Layer>| match sent.layers.iter().any(|it| Arc::ptr_eq(it, layer)) {
            true => {
                Arc::new(Layer { name: layer.name.clone(), is_elided: true, ..Layer::default() })
            }
            false => Arc::clone(layer),
        };
        Self { axes: self.axes, layers: self.layers.iter().map(elide).collect(), kept: Vec::new() }
    }

    /// Undoes [`Self::elide`], given the scene that was received before.
    pub fn complete(&mut self, received: &Self) {
        for layer in self.layers.iter_mut().filter(|layer| layer.is_elided) {
            if let Some(whole) = received.layers.iter().find(|it| it.name == layer.name) {
                *layer = Arc::clone(whole);
            }
        }
    }
}

impl Layer {
    /// A line through the points, in order.
    pub fn line(&mut self, points: impl IntoIterator<Item = impl Into<Point>>) -> &mut Shape {
        self.add(Geometry::Line(points.into_iter().map(Into::into).collect()))
    }

    /// An area with these corners. It need not be convex.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = impl Into<Point>>) -> &mut Shape {
        self.add(Geometry::Polygon(corners.into_iter().map(Into::into).collect()))
    }

    /// A disc, with its radius in the game's units.
    pub fn circle(&mut self, at: impl Into<Point>, radius: f32) -> &mut Shape {
        self.add(Geometry::Circle { at: at.into(), radius })
    }

    /// A field of view, with its half-angle in radians, from 0 to π.
    pub fn cone(
        &mut self,
        at: impl Into<Point>,
        direction: impl Into<Point>,
        half_angle: f32,
        radius: f32,
    ) -> &mut Shape {
        self.add(Geometry::Cone { at: at.into(), direction: direction.into(), half_angle, radius })
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: impl Into<Point>, to: impl Into<Point>) -> &mut Shape {
        self.add(Geometry::Arrow { from: from.into(), to: to.into() })
    }

    /// An icon of the Phosphor set, by its name there, such as `house` or `sword`.
    pub fn icon(&mut self, at: impl Into<Point>, name: &str) -> &mut Shape {
        self.add(Geometry::Icon { at: at.into(), name: name.to_owned() })
    }

    /// Text, which keeps its size at any zoom.
    pub fn label(&mut self, at: impl Into<Point>, text: &str) -> &mut Shape {
        self.add(Geometry::Label { at: at.into(), text: text.to_owned() })
    }

    /// A gauge such as health, filled from 0 to 1. Those at one place are stacked.
    pub fn bar(&mut self, at: impl Into<Point>, name: &str, fraction: f32) -> &mut Shape {
        self.add(Geometry::Bar { at: at.into(), name: name.to_owned(), fraction })
    }

    pub(crate) fn named(name: String, revision: Option<u64>) -> Self {
        Self { name, revision, ..Self::default() }
    }

    pub(crate) fn add(&mut self, geometry: Geometry) -> &mut Shape {
        self.shapes.truncate(MOST_SHAPES - 1);
        self.shapes.push_mut(Shape::new(geometry))
    }
}

#[doc(hidden)]
impl Layer {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_static(&self) -> bool {
        self.revision.is_some()
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }
}
