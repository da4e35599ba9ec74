#![doc = include_str!("canvas_off_grid.md")]

use crate::check::Survey;
use crate::wording::counted;
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let (bottom, half_row) = (survey.base.bottom(), survey.base.grid.half_row());
    let missing = survey.base.rows_short_of_grid();
    (survey.is_judged_full() && !survey.is_terrain() && missing != 0).then(|| {
        let message = format!(
            "the base's tip belongs {bottom} px below the canvas's top, which is not a whole \
             number of {half_row} px half-rows"
        );
        let rows = counted(missing as usize, "empty row");
        let help = format!("add {rows} at the top of the canvas{}", survey.or_run_fix());
        survey.finding(Rule::CanvasOffGrid, message, help)
    })
}
