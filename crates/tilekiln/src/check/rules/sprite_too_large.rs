#![doc = include_str!("sprite_too_large.md")]

use tilekiln_runtime::Size;

use super::{Complaint, Evidence, Violation};
use crate::check::{Inspection, Role};
use crate::config::{AtlasSettings, MAX_PAGE_SIDE, Settings};
use crate::model::{ProblemKind, packed_region};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let atlas = evidence.settings.atlas;
    let mut violations = evidence.judge_artworks(|inspection| {
        too_large("it is", packed_size(inspection, evidence.settings), atlas)
    });
    violations.extend(evidence.judge_problems(|problem| {
        let ProblemKind::TilesTooLarge { terrain, size } = problem else { return None };
        too_large(&format!("with its pieces on one anchor, a tile of `{terrain}` is"), *size, atlas)
    }));
    violations
}

fn too_large(subject: &str, size: Size, atlas: AtlasSettings) -> Option<Complaint> {
    let (most, extrude) = (atlas.max_size, atlas.extrude);
    let side = size.width.max(size.height);
    if size.area() == 0 || side + 2 * extrude <= most {
        return None;
    }
    let message = format!(
        "{subject} {size} px with {extrude} px of extrusion around it, and a page is at most {most} px"
    );
    let keys = match side + 2 * extrude {
        needed @ ..=MAX_PAGE_SIDE => {
            format!("`max_size = {}`", (needed as u32).next_power_of_two())
        }
        _ => format!("`max_size = {MAX_PAGE_SIDE}` and `extrude = 0`"),
    };
    Some(Complaint::new(message, format!("set {keys} under `[atlas]`, or make the art smaller")))
}

fn packed_size(inspection: &Inspection, settings: &Settings) -> Size {
    let artwork = inspection.artwork;
    match inspection.role {
        Role::Sheet(_, sheet) => sheet.face.canvas,
        Role::Sprite(sprite) => {
            let baked = settings.themes.iter().filter(|theme| theme.bake);
            let inks = baked.map(|theme| artwork.drawing_in(&theme.name).measurements.ink);
            packed_region(artwork.canvas(), inks, sprite.is_trimmed()).size
        }
    }
}
