//! What the compiler will accept, known early so that a fault can be laid at its place in the XML.
//! The compiler still has the last word on every import.

pub const MOST_NODES: usize = 200_000;
pub const MOST_TREE_DEPTH: usize = 256;
pub const MOST_EXPRESSION_NESTING: usize = 64;
pub const MOST_ACTION_PARAMS: usize = 32;
pub const MOST_QUERY_PARAMS: usize = 8;
pub const RESERVED_NAMES: [&str; 6] = ["true", "false", "none", "me", "team", "world"];
