//! Parses the `.atlas` files of libGDX and Spine, with the fields of either version.
//!
//! The file is plain lines. An empty line starts a page, which is one sheet. A line with no colon
//! is the name of the page's image, or else of a region, and `key: values` lines follow each name.

use tilekiln_core::picture::Region;
use tilekiln_runtime::manifest::{Borders, Data};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{region_name, round_to_pixel};
use crate::documents::{Frame, NamedRegion, SheetRegions, Sidecar};
use crate::formats::tree::{Harmless, Node, Parsed};

/// How a page is to be loaded as a texture. The regions are packed again, on other pages.
const HARMLESS: &Harmless = &[("*", "format filter repeat")];

pub fn parse(text: &str) -> Parsed<Sidecar> {
    let (file, mut sheets) = (parse_lines(text), Vec::new());
    for page in file.items() {
        page.accept_if_one_of("pma", &["false"]);
        let mut sheet = SheetRegions {
            image: page.name.clone(),
            line: page.line,
            // Some packers write a size of 0,0.
            size: numbers(page, "size")?.map(Size::from).filter(|size| size.width > 0),
            scale: page.number("scale")?,
            ..SheetRegions::default()
        };
        for entry in page.items() {
            sheet.push(named_region(entry)?)?;
        }
        sheets.push(sheet.into());
    }
    Ok(Sidecar { sheets, related: Vec::new(), ignored: file.unread(HARMLESS) })
}

/// Returns a node for the file, with a child for each page, which has a child for each region.
fn parse_lines(text: &str) -> Node<'_> {
    let (mut file, mut starts_page) = (Node::new("file", 1), true);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() {
            starts_page = true;
            continue;
        }
        let page = if starts_page { None } else { file.children.last_mut() };
        match (line.split_once(':'), page) {
            (Some((key, values)), Some(page)) => match page.children.last_mut() {
                Some(region) => region.set(key.trim(), values.trim(), number),
                None => page.set(key.trim(), values.trim(), number),
            },
            (Some((key, values)), None) => file.set(key.trim(), values.trim(), number),
            (None, Some(page)) => page.children.push(Node::new(line, number)),
            (None, None) => {
                file.children.push(Node::new(line, number));
                starts_page = false;
            }
        }
    }
    file
}

fn named_region(entry: &Node) -> Parsed<NamedRegion> {
    // The newer format joins `xy` and `size` into `bounds`, and `offset` and `orig` into `offsets`.
    let joined = |both, first, second| -> Parsed<Option<[i32; 4]>> {
        let halves = numbers::<2>(entry, first)?.zip(numbers::<2>(entry, second)?);
        Ok(numbers(entry, both)?.or(halves.map(|([a, b], [c, d])| [a, b, c, d])))
    };
    let [x, y, width, height] =
        joined("bounds", "xy", "size")?.ok_or_else(|| entry.lacks("bounds"))?;
    let [left, bottom, canvas_width, canvas_height] =
        joined("offsets", "offset", "orig")?.unwrap_or([0, 0, width, height]);

    // The pixels are stored turned anticlockwise, and the size is that before the turn.
    let flip = match entry.get("rotate").unwrap_or("false") {
        "false" | "0" => Flip::default(),
        "true" | "90" => Flip { diagonal: true, horizontal: true, vertical: false },
        "180" => Flip { diagonal: false, horizontal: true, vertical: true },
        "270" => Region::STORED_CLOCKWISE,
        _ => return Err(entry.invalid_attribute("rotate")),
    };
    let size = Size::new(width, height);
    let region = Region {
        rect: CanvasRect::new(
            CanvasPoint::new(x, y),
            if flip.diagonal { size.turned() } else { size },
        ),
        flip,
        canvas: Size::new(canvas_width, canvas_height),
        offset: CanvasPoint::new(left, canvas_height - bottom - height),
    };

    let clockwise = |[left, right, top, bottom]: [i32; 4]| [left, top, right, bottom];
    let nine_slice = numbers(entry, "split")?.map(|sides| Borders::from(clockwise(sides)));
    let mut data = Data::default();
    if let Some(sides) = numbers(entry, "pad")? {
        data.0.insert("pad".into(), clockwise(sides).to_vec().into());
    }
    // The packer has taken the index from the end of a file's name, as in `walk_3.png`.
    let name = match entry.parsed::<i32>("index")? {
        Some(index @ 0..) => format!("{}_{index}", region_name(&entry.name)),
        _ => region_name(&entry.name),
    };
    Ok(NamedRegion {
        name,
        line: entry.line,
        region,
        frame: Frame { nine_slice, ..Frame::default() },
        data,
    })
}

/// Parses a field of `N` numbers of pixels. `None` if it is absent.
fn numbers<const N: usize>(node: &Node, key: &str) -> Parsed<Option<[i32; N]>> {
    let Some(text) = node.get(key) else { return Ok(None) };
    let numbers = text.split(',').map(|number| round_to_pixel(number.trim().parse().ok()?));
    let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|all| all.try_into().ok());
    numbers.map(Some).ok_or_else(|| node.invalid_attribute(key))
}
