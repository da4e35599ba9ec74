//! The `regions` key, when it lists a sheet's rectangles itself.
//!
//! A rectangle's table may have any key of a sprite. So each becomes a section of its own, which
//! follows the section that lists it and applies to that one sprite.

use std::collections::BTreeMap;

use tilekiln_core::error::Result;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::CanvasRect;

use super::value::{Numbers, Spanned, TableOr, Written};
use super::{Section, SettingsText};

/// A rectangle's x, y, width and height, in pixels.
pub type RectKey = Numbers<4, 0, 16384>;

/// The `regions` key: a table of rectangles, or whether the sheet has a list of its own.
pub type RegionsKey = TableOr<BTreeMap<Spanned<String>, Written<RectKey, Section>>, bool>;

/// A region that the settings give.
#[derive(Clone, Debug)]
pub struct Rectangle {
    pub name: String,
    pub rect: CanvasRect,
    /// The index in [`Settings::sections`](super::Settings::sections) of the region's own keys.
    pub section: usize,
}

/// Returns the sections, each followed by a section for each of its rectangles.
pub fn flatten(
    written: Vec<Spanned<Section>>,
    text: &SettingsText,
) -> Result<Vec<Spanned<Section>>> {
    let mut sections = Vec::new();
    for table in written {
        let (span, mut section) = (table.span(), table.into_inner());
        if let Some(rect) = &section.rect {
            let error = text.error(rect.span(), "`rect` is for a region");
            return Err(error.help("write `regions = { NAME = [x, y, width, height] }`"));
        }
        let mut regions = match section.regions.as_mut().map(Spanned::get_mut) {
            Some(TableOr::Table(regions)) => Vec::from_iter(std::mem::take(regions)),
            _ => Vec::new(),
        };
        regions.sort_by_key(|(name, _)| name.span().start);
        let mut own_sections = Vec::new();
        for (name, value) in regions {
            let (rect, own) = rectangle(value, &name, text)?;
            let section_index = sections.len() + 1 + own_sections.len();
            section.rectangles.push(Rectangle {
                name: to_nfc(name.get_ref()).into_owned(),
                rect,
                section: section_index,
            });
            own_sections.push(Spanned::new(name.span(), own));
        }
        if let Some(key) = &section.regions
            && matches!(key.get_ref(), TableOr::Table(_))
            && own_sections.is_empty()
        {
            return Err(text
                .error(key.span(), "no region is listed")
                .help("write one, such as `door = [0, 0, 16, 32]`"));
        }
        sections.push(Spanned::new(span, section));
        sections.extend(own_sections);
    }
    Ok(sections)
}

/// Returns a region's rectangle, and the section with its keys.
fn rectangle(
    value: Written<RectKey, Section>,
    name: &Spanned<String>,
    text: &SettingsText,
) -> Result<(CanvasRect, Section)> {
    let section = match value {
        Written::List(rect) => {
            Section { rect: Some(Spanned::new(name.span(), rect)), ..Section::default() }
        }
        Written::Other(section) => section,
    };
    let error = |message: &str, help: &str| Err(text.error(name.span(), message).help(help));
    let Some(rect) = section.rect.as_ref().map(|rect| CanvasRect::from(rect.get_ref().0)) else {
        return error("missing key `rect`", "give its x, y, width and height");
    };
    if rect.is_empty() {
        error("this region has no pixels", "give its x, y, width and height, in that order")
    } else if name.get_ref().split('/').any(str::is_empty) {
        error("a region's name has an empty part", "write it as a sprite's, such as \"doors/red\"")
    } else if section.globs().next().is_some() {
        error("a region has no `match` or `sprites`", "remove the key")
    } else {
        Ok((rect, section))
    }
}
