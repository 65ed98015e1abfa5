//! The vocabulary that a game offers its designers.

use serde::{Deserialize, Serialize};

use crate::asset::{EnumDecl, EventDecl, FORMAT_VERSION, KeyDecl, ParamDecl, Type, is_default};

/// Everything that assets may ask of the game. It drives the compiler's checks and the editor's palette.
///
/// The game is told which action, condition, function or property is meant both by name and by its
/// index in these lists, so it can dispatch on either.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    version: u32,
    /// Types with named values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub enums: Vec<EnumDecl>,
    /// Keys that the game reads or writes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: Vec<KeyDecl>,
    /// Events that the game sends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<EventDecl>,
    /// Work that the game does for an agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<ActionDecl>,
    /// Questions with a yes or no answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Vec<FunctionDecl>,
    /// Questions with any other answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub functions: Vec<FunctionDecl>,
    /// Facts about an entity, written `door.base_risk`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Vec<PropertyDecl>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self::new()
    }
}

impl Manifest {
    /// A manifest that declares nothing.
    pub fn new() -> Self {
        Self {
            version: FORMAT_VERSION,
            enums: Vec::new(),
            keys: Vec::new(),
            events: Vec::new(),
            actions: Vec::new(),
            conditions: Vec::new(),
            functions: Vec::new(),
            properties: Vec::new(),
        }
    }

    /// Adds an enum.
    pub fn enumeration(mut self, decl: EnumDecl) -> Self {
        self.enums.push(decl);
        self
    }

    /// Adds a key.
    pub fn key(mut self, decl: KeyDecl) -> Self {
        self.keys.push(decl);
        self
    }

    /// Adds an event.
    pub fn event(mut self, decl: EventDecl) -> Self {
        self.events.push(decl);
        self
    }

    /// Adds an action.
    pub fn action(mut self, decl: ActionDecl) -> Self {
        self.actions.push(decl);
        self
    }

    /// Adds a condition.
    pub fn condition(mut self, decl: FunctionDecl) -> Self {
        self.conditions.push(decl);
        self
    }

    /// Adds a function.
    pub fn function(mut self, decl: FunctionDecl) -> Self {
        self.functions.push(decl);
        self
    }

    /// Adds an entity property.
    pub fn property(mut self, decl: PropertyDecl) -> Self {
        self.properties.push(decl);
        self
    }
}

/// Work that may last many ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionDecl {
    /// Unique among actions.
    pub name: String,
    /// Its parameters, in the order that the game reads them by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Vec<ParamDecl>,
    /// It always finishes in the tick it starts, so it may be an effect and never displaces a running action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instant: bool,
    /// It has a child in a tree, and decides when that runs; see [`Action::child`](crate::Action::child).
    #[serde(default, skip_serializing_if = "is_default")]
    pub decorator: bool,
    /// How many 32-bit words each start may remember between ticks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: u8,
    /// The phrase on its node, with parameters in braces: `Move to {target}`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caption: String,
    /// The heading that it is listed under.
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    /// For designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// A designer has declared it in `host.ron`, and the game has no code for it yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub planned: bool,
}

impl ActionDecl {
    /// An action with no parameters and no memory.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Default::default() }
    }

    /// Adds a parameter.
    pub fn param(mut self, param: ParamDecl) -> Self {
        self.params.push(param);
        self
    }

    /// Marks it instant.
    pub fn instant(self) -> Self {
        Self { instant: true, ..self }
    }

    /// Makes it a decorator.
    pub fn decorator(self) -> Self {
        Self { decorator: true, ..self }
    }

    /// Gives each start this many words of memory.
    pub fn memory(self, words: u8) -> Self {
        Self { memory: words, ..self }
    }

    /// Sets the phrase on its node.
    pub fn caption(self, caption: &str) -> Self {
        Self { caption: caption.to_owned(), ..self }
    }

    /// Sets the heading that it is listed under.
    pub fn category(self, category: &str) -> Self {
        Self { category: category.to_owned(), ..self }
    }

    /// Sets the description.
    pub fn describe(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }
}

/// A condition or a function. Asking it must change nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FunctionDecl {
    /// Unique among conditions and functions.
    pub name: String,
    /// At most eight inputs, none of them a list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Vec<ParamDecl>,
    /// What a function gives; not a list. A condition needs none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub returns: Option<Type>,
    /// The unit of the result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
    /// For designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// A designer has declared it in `host.ron`, and the game has no code for it yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub planned: bool,
}

impl FunctionDecl {
    /// One with no parameters.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Default::default() }
    }

    /// Adds a parameter.
    pub fn param(mut self, param: ParamDecl) -> Self {
        self.params.push(param);
        self
    }

    /// Sets the type of the result.
    pub fn returns(self, ty: Type) -> Self {
        Self { returns: Some(ty), ..self }
    }

    /// Sets the unit of the result.
    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    /// Sets the description.
    pub fn describe(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }
}

/// A fact that the game knows about an entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PropertyDecl {
    /// Unique among properties and agents' keys.
    pub name: String,
    /// Not a list.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The unit of the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
    /// For designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// A designer has declared it in `host.ron`, and the game has no code for it yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub planned: bool,
}

impl PropertyDecl {
    /// A property of this type.
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.to_owned(), ty, ..Default::default() }
    }

    /// Sets the unit.
    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    /// Sets the description.
    pub fn describe(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }
}
