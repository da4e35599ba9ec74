//! The tests of the runtime, in one program so that they are linked once.

mod common;
mod depth;
mod direction;
mod hexagons;
mod manifest;
mod placing;
mod reference;
mod scene;
mod terrain;
