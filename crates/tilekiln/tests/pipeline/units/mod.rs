//! Tests of single functions of the inner crates. They are here because unit tests would have Cargo
//! compile each of those crates a second time.

mod base_detection;
mod budget;
mod globs;
mod identifiers;
mod memos;
mod octants;
mod paths;
mod patterns;
mod settings_schema;
mod underside;
