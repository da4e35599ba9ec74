//! `slice-size`: a nine-slice's borders do not fit its canvas.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::manifest::Borders;

use crate::{CheckContext, Inspection, Role};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_artworks(nine_slice)
}

fn nine_slice(inspection: &Inspection) -> Option<Diagnostic> {
    let Role::Sprite(sprite) = inspection.role else { return None };
    let (borders, canvas) = (sprite.nine_slice?, inspection.artwork.canvas());
    let (Borders { left, top, right, bottom }, all) = (borders, <[i32; 4]>::from(borders));
    let fits = all.iter().all(|&side| side >= 0)
        && left + right <= canvas.width
        && top + bottom <= canvas.height;
    if fits {
        return None;
    }
    let message = format!("the nine-slice's borders, {all:?}, do not fit a canvas of {canvas} px");
    Some(Diagnostic::new(
        Rule::SliceSize,
        message,
        "give each as a width from its own edge: left, top, right, bottom",
    ))
}
