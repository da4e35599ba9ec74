//! The manual's pages that have Rust in them, as doctests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("getting-started.md")]
mod getting_started {}

#[doc = include_str!("command.md")]
mod command {}

#[doc = include_str!("runtime.md")]
mod runtime {}

#[doc = include_str!("maps.md")]
mod maps {}

#[doc = include_str!("scene.md")]
mod scene {}

#[doc = include_str!("hills.md")]
mod hills {}

#[doc = include_str!("pages.md")]
mod pages {}

#[doc = include_str!("existing-game.md")]
mod existing_game {}

#[doc = include_str!("grids.md")]
mod grids {}
