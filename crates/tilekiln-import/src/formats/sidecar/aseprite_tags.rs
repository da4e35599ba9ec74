//! Reads the `frameTags` of Aseprite's JSON, and finds the regions that each tag plays.
//!
//! A tag counts the frames of its own file. Those are the sheet's regions only if the sheet has one
//! file, and was not split by tags or by layers.

use std::ops::Range;

use crate::documents::tags::{self, MAX_TAGS, TagSpan};
use crate::documents::{Ignored, MAX_FRAMES, NamedRegion, Tag};
use crate::formats::tree::{Node, Parsed, or_help};

/// Consecutive regions whose names differ only in their last number.
struct Series<'a> {
    /// The regions' name without that number.
    stem: &'a str,
    regions: Range<usize>,
}

/// Expands each tag into the regions that it plays. A tag whose regions can't be told is added to
/// `ignored` instead.
pub fn read<'a>(
    nodes: impl Iterator<Item = &'a Node<'a>>,
    regions: &[NamedRegion],
    ignored: &mut Vec<Ignored>,
) -> Parsed<Vec<Tag>> {
    let mut stated = Vec::new();
    for node in nodes {
        if stated.len() == MAX_TAGS {
            return Err(or_help(
                node.error(format!("it has over {MAX_TAGS} tags, the limit")),
                "split the sheet",
            ));
        }
        stated.push((span(node)?, node));
    }
    let Some(first_line) = stated.first().map(|(_, node)| node.line) else { return Ok(Vec::new()) };

    let mut series = series_of(regions);
    let longest = series.iter().map(|series| series.regions.len()).max().unwrap_or(0);
    let has_several_files = longest > 1
        && series.len() > 1
        && stated.iter().all(|(span, _)| span.frames.end <= longest);
    let mut spans = Vec::new();
    for (span, node) in stated {
        if let Some(own) = series.iter().position(|series| series.is_named_after(&span)) {
            spans.push(TagSpan { frames: series.remove(own).regions, ..span });
        } else if has_several_files {
            let what = format!(
                "the tag `{}`, which counts the frames of one of several files or layers (export with Split Tags to say which)",
                span.name
            );
            ignored.push(Ignored { line: node.line, what });
        } else {
            require_frames(&span, regions).map_err(|cause| {
                or_help(
                    node.error(cause),
                    "export it again with all its frames: turn off Ignore Empty",
                )
            })?;
            spans.push(span);
        }
    }
    tags::play(&spans).map_err(|cause| cause.on_line(first_line))
}

/// Fails unless the sheet has every frame up to a tag's last. Aseprite can leave out empty frames,
/// and its tags still count them.
fn require_frames(tag: &TagSpan, regions: &[NamedRegion]) -> Result<(), String> {
    let plays = format!(
        "the tag `{}` plays frames {} to {}",
        tag.name,
        tag.frames.start,
        tag.frames.end - 1
    );
    let Some(up_to_last) = regions.get(..tag.frames.end) else {
        return Err(format!("{plays}, and there are {}", regions.len()));
    };
    for [before, after] in up_to_last.array_windows() {
        if let ((stem, Some(number)), (next_stem, Some(next))) = (numbered(before), numbered(after))
            && stem == next_stem
            && next.saturating_sub(number) > 1
        {
            return Err(format!("{plays}, and a frame is missing after `{}`", before.name));
        }
    }
    Ok(())
}

/// Splits a region's name into its stem and its last number.
fn numbered(region: &NamedRegion) -> (&str, Option<u64>) {
    let unnumbered = region.name.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = unnumbered.trim_end_matches([' ', '_', '-', '/', '.']);
    (stem, region.name[unnumbered.len()..].parse().ok())
}

fn span(node: &Node) -> Parsed<TagSpan> {
    // The artist's note on the tag.
    node.get("data");
    let (name, from, to): (String, usize, usize) =
        (node.required("name")?, node.required("from")?, node.required("to")?);
    if from > to || to >= MAX_FRAMES {
        return Err(node.error(format!("the tag `{name}` plays frames {from} to {to}")));
    }
    let directions = [
        ("forward", (false, false)),
        ("reverse", (true, false)),
        ("pingpong", (false, true)),
        ("pingpong_reverse", (true, true)),
    ];
    let (is_reversed, bounces) = node.choice("direction", &directions).unwrap_or_default();
    let repeat = node.parsed("repeat")?.unwrap_or(0);
    Ok(TagSpan { name, frames: from..to + 1, is_reversed, bounces, repeat })
}

fn series_of(regions: &[NamedRegion]) -> Vec<Series<'_>> {
    let mut all = Vec::<Series>::new();
    for (index, region) in regions.iter().enumerate() {
        let (stem, _) = numbered(region);
        match all.last_mut() {
            Some(series) if series.stem == stem => series.regions.end += 1,
            _ => all.push(Series { stem, regions: index..index + 1 }),
        }
    }
    all
}

impl Series<'_> {
    /// Whether these are the frames of a tag, under a name that ends with the tag's, as Split Tags
    /// writes them.
    fn is_named_after(&self, tag: &TagSpan) -> bool {
        let before_tag = self.stem.strip_suffix(&*tag.name);
        self.regions.len() == tag.frames.len()
            && before_tag.is_some_and(|before| before.ends_with('#') || self.regions == tag.frames)
    }
}
