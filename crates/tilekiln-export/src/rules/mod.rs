//! The rules that only the exporters can check, one per file. Their explanations for users are in
//! `tilekiln-core`, beside the list of rules.

pub mod export_refused;
pub mod reserved_name;
