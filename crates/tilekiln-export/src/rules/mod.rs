//! The rules whose faults only the exporters can know of, a file for each. Their texts for users are in
//! `tilekiln-core`, beside the list of rules.

pub mod export_refused;
pub mod reserved_name;
