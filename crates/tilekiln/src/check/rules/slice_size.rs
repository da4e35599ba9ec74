#![doc = include_str!("slice_size.md")]

use tilekiln_runtime::manifest::Borders;

use crate::load::{Asset, Misfit};
use crate::scan::Source;
use crate::{Finding, Rule};

pub fn check(asset: &Asset) -> Option<Finding> {
    let (borders, canvas) = (asset.settings().nine_slice?, asset.picture().canvas());
    let (Borders { left, top, right, bottom }, all) = (borders, <[i32; 4]>::from(borders));
    let fits = all.iter().all(|&side| side >= 0)
        && left + right <= canvas.width
        && top + bottom <= canvas.height;
    (!fits).then(|| {
        let message =
            format!("the nine-slice's borders, {all:?}, do not fit a canvas of {canvas} px");
        let help = "give each as a width from its own edge: left, top, right, bottom";
        Finding::new(Rule::SliceSize, asset.file(), message, help)
    })
}

pub fn finding(source: &Source, misfit: Misfit) -> Finding {
    let (rule, message, help) = match misfit {
        Misfit::Remainder { canvas, cell } => (
            Rule::SliceSize,
            format!("the sheet is {canvas} px, which is not a whole number of {cell} px cells"),
            "set `slice` to the size of one cell in pixels, or resize the sheet",
        ),
        Misfit::TooManyCells { count, most } => (
            Rule::SliceSize,
            format!("`slice` makes {count} cells of it, and the limit is {most}"),
            "set `slice` to the size of one cell in pixels, not the number of cells",
        ),
        Misfit::OtherCount { found, wanted } => (
            Rule::ThemeGeometry,
            format!("it has {found} frames or cells, and its original has {wanted}"),
            "give it as many as the original",
        ),
    };
    Finding { theme: source.theme.clone(), ..Finding::new(rule, &source.file, message, help) }
}
