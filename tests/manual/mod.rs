//! The manual says what the code does. `TILEKILN_BLESS=1` writes the generated parts again.

mod pages;
mod pictures;
