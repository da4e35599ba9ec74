//! Tests of the sample game, of the manual, and of the files that users have stored.

mod depth;
mod fuzz;
mod manual;
mod sample;
#[path = "stored/main.rs"]
mod stored;
mod stored_formats;
