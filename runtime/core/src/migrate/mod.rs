//! Migrates state to another program. A hot reload and a loaded game go the same way: state is put
//! into a form that names things by GUID and by name, and that form is read into the new program.

mod capture;
mod frames;
mod matching;
mod options;
mod reload;
mod report;
mod restore;
mod stored;
mod translate;

pub use options::RestoreOptions;
pub use report::{ReloadEntry, ReloadReport};
pub use stored::{Snapshot, SymbolTable};
pub use translate::{Tables, Translation};
