#![doc = include_str!("slice_size.md")]

use tilekiln_runtime::manifest::Borders;

use super::{Complaint, Evidence, Violation};
use crate::check::{Inspection, Role};
use crate::model::{ProblemKind, SliceError};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations = evidence.judge_artworks(nine_slice);
    violations.extend(evidence.judge_problems(slice));
    violations
}

fn nine_slice(inspection: &Inspection) -> Option<Complaint> {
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
    Some(Complaint::new(
        message,
        "give each as a width from its own edge: left, top, right, bottom",
    ))
}

fn slice(problem: &ProblemKind) -> Option<Complaint> {
    let ProblemKind::Slice(error) = problem else { return None };
    Some(match error {
        SliceError::Remainder { canvas, cell } => Complaint::new(
            format!("the sheet is {canvas} px, which is not a whole number of {cell} px cells"),
            "set `slice` to the size of one cell in pixels, with the `margin` and `spacing` of any \
             gaps; or resize the sheet",
        ),
        SliceError::NameCount { names, cells } => Complaint::new(
            format!("`names` lists {names} cells, and the sheet has {cells}"),
            "give a name for each cell, row by row, and \"\" for one to leave out",
        ),
        SliceError::TooManyFrames { most } => Complaint::new(
            format!("its tags play over {most} frames in all its cells together, the limit"),
            "split it into smaller files",
        ),
        SliceError::TooManyCells { count, most } => Complaint::new(
            format!("`slice` makes {count} cells of it, and the limit is {most}"),
            "set `slice` to the size of one cell in pixels, not the number of cells",
        ),
    })
}
