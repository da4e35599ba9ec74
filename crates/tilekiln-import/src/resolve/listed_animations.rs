//! Builds the animations whose frames are listed by name: in the settings' `[animations]`, or in a
//! packer's file.

use std::collections::{HashMap, HashSet};
use std::mem;

use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_model::config::{ListedAnimation, Spanned};

use super::Resolver;
use super::animations::{FrameSprite, Sequence};
use crate::import::ImageSource;
use crate::rules::broken_reference::Wanted;
use crate::rules::{incomplete_set, unused_match};

type FramesByName<'a> = HashMap<String, &'a FrameSprite>;

impl<'a> Resolver<'a> {
    /// Adds the listed animations. One from the settings takes the place of any with its name that
    /// a file or numbered sprites would make.
    pub(super) fn add_listed_animations(&mut self, images: &[ImageSource]) -> Result<()> {
        let (sprites, settings) = (mem::take(&mut self.frames), self.settings);
        if settings.animations.is_empty() && images.iter().all(|image| image.sidecar.is_none()) {
            return Ok(());
        }
        let named = sprites
            .iter()
            .map(|sprite| (self.catalog.sprites[sprite.id].name().to_owned(), sprite));
        let frames = FramesByName::from_iter(named);
        for image in images.iter().filter(|image| image.is_original()) {
            self.add_sidecar_animations(image, &frames)?;
        }

        let mut sequences = Vec::new();
        for listed in &settings.animations {
            if listed.name.contains('*') {
                sequences.extend(self.expand_wildcard(listed, &frames));
            } else {
                sequences.extend(self.look_up(listed, &frames));
            }
        }
        let names = HashSet::<_>::from_iter(sequences.iter().map(|sequence| &sequence.name));
        self.numbered.retain(|name, _| !names.contains(name));
        self.catalog.animations.retain(|animation| !names.contains(&animation.name));
        for set in self.sets.values_mut() {
            set.remove_tags(|name| names.contains(name));
        }
        let first = self.catalog.animations.len();
        sequences.into_iter().try_for_each(|sequence| self.add_sequence(sequence))?;
        let added = self.catalog.animations.iter().enumerate().skip(first);
        self.listed = added.map(|(index, animation)| (animation.name.clone(), index)).collect();
        Ok(())
    }

    /// Adds the animations in a sheet's sidecar, except those whose frames the settings have already
    /// put into an animation.
    fn add_sidecar_animations(&mut self, image: &ImageSource, frames: &FramesByName) -> Result<()> {
        let Some((listed, file)) = &image.sidecar else { return Ok(()) };
        for animation in listed.regions.iter().flat_map(|sheet| &sheet.animations) {
            let name = image.name_of(Some(&animation.name));
            let wanted = animation.frames.iter().map(|frame| image.name_of(Some(frame)));
            match find_all(wanted, frames) {
                Ok(sprites) if sprites.first().is_none_or(|first| first.is_numbered) => {}
                Ok(sprites) => {
                    // Each sidecar of a multipack may list the same animation.
                    if !self.catalog.animations.iter().any(|other| other.name == name) {
                        self.add_sequence(Sequence::looping(name, sprites))?;
                    }
                }
                Err(missing) if self.has_lost(&missing) => {}
                Err(missing) => {
                    let origin = Origin { line: Some(animation.line), ..file.clone() };
                    self.diagnostics.push(
                        incomplete_set::lacks_sprite(&name, &missing).at(origin, image.allow()),
                    );
                }
            }
        }
        Ok(())
    }

    /// Returns the frames of an animation with no `*`, or reports those that don't exist.
    fn look_up(
        &mut self,
        listed: &'a ListedAnimation,
        frames: &FramesByName,
    ) -> Option<Sequence<'a>> {
        let mut reported = HashSet::new();
        for frame in listed.frames.iter().filter(|frame| !frames.contains_key(frame.get_ref())) {
            if reported.insert(frame.get_ref()) {
                self.report_missing(frame.get_ref(), frame.span(), Wanted::Frame, &[]);
            }
        }
        let sprites =
            find_all(listed.frames.iter().map(|frame| frame.get_ref().clone()), frames).ok()?;
        Some(Sequence { listed: Some(listed), ..Sequence::looping(listed.name.clone(), sprites) })
    }

    /// Returns an animation for each text that the `*` can stand for. Those texts come from the
    /// sprites that fit the frame with the longest name, which is the most particular.
    fn expand_wildcard(
        &mut self,
        listed: &'a ListedAnimation,
        frames: &FramesByName,
    ) -> Vec<Sequence<'a>> {
        let with_star =
            listed.frames.iter().map(Spanned::get_ref).filter_map(|frame| frame.split_once('*'));
        let (before, after) = with_star
            .rev()
            .max_by_key(|(before, after)| before.len() + after.len())
            .unwrap_or_default();
        let mut stems = Vec::from_iter(frames.iter().filter_map(|(name, &sprite)| {
            Some((name.strip_prefix(before)?.strip_suffix(after)?, sprite))
        }));
        stems.sort_by_key(|&(stem, _)| stem);
        if stems.is_empty() && !self.may_have_lost(&format!("{before}*")) {
            let diagnostic = unused_match::unused_frame(&format!("{before}*{after}"));
            self.diagnostics.push(diagnostic.at(self.matcher.origin_of(listed.span.clone()), &[]));
        }

        let mut sequences = Vec::new();
        for (stem, example) in stems {
            let name = listed.name.replace('*', stem);
            match find_all(
                listed.frames.iter().map(|frame| frame.get_ref().replace('*', stem)),
                frames,
            ) {
                Ok(sprites) => sequences
                    .push(Sequence { listed: Some(listed), ..Sequence::looping(name, sprites) }),
                Err(missing) if self.has_lost(&missing) => {}
                Err(missing) => {
                    let origin = Origin {
                        part: None,
                        ..self.catalog.sprites[example.id].artwork.origin().clone()
                    };
                    self.report(
                        origin,
                        &example.settings,
                        incomplete_set::lacks_sprite(&name, &missing),
                    );
                }
            }
        }
        sequences
    }
}

/// Returns the sprite with each name, or else the first name that no sprite has.
fn find_all(
    names: impl Iterator<Item = String>,
    frames: &FramesByName,
) -> Result<Vec<FrameSprite>, String> {
    names.map(|name| frames.get(&name).map(|&sprite| sprite.clone()).ok_or(name)).collect()
}
