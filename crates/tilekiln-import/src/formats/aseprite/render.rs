//! One frame, with its layers in the order in which Aseprite draws them.

use aseprite::{AsepriteFile, BlendMode, Cel, ColorMode, Layer, LayerKind};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{Picture, Raster};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasRect, Size};

use super::blend::{blend, scaled};
use super::cel;
use super::file::{damaged, refused};

/// The header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;
/// Each composed group needs a canvas of its own.
const MAX_NESTING: usize = 16;

pub fn frame(file: &AsepriteFile, frame: usize, canvas: Size) -> Result<Picture, Diagnostic> {
    let scene = Scene { file, frame, canvas: CanvasRect::of_size(canvas) };
    Ok(Picture::of_ink(canvas, scene.compose(None, 0)?.trimmed()))
}

struct Scene<'a> {
    file: &'a AsepriteFile,
    frame: usize,
    canvas: CanvasRect,
}

impl Scene<'_> {
    /// Draws the layers of a group, or of the whole file.
    fn compose(&self, group: Option<usize>, nesting: usize) -> Result<Raster<Canvas>, Diagnostic> {
        if nesting > MAX_NESTING {
            return Err(refused("composed groups nested more than 16 deep"));
        }
        let mut plan = Vec::new();
        self.list(group, &mut plan);
        let z_index = |layer| self.cel(layer).map_or(0, |cel| i32::from(cel.z_index));
        if nesting > 0 && plan.iter().any(|&layer| z_index(layer) != 0) {
            return Err(refused("a z-index inside a group that is composed separately"));
        }
        let mut plan: Vec<_> = (0..).zip(plan).collect();
        plan.sort_by_key(|&(place, layer)| {
            (!self.file.layers()[layer].background, place + z_index(layer), z_index(layer))
        });

        let mut picture = Raster::clear(self.canvas);
        for (_, index) in plan {
            let layer = &self.file.layers()[index];
            let (pixels, opacity) = match self.cel(index) {
                _ if !self.is_shown(layer) || layer.reference_layer => continue,
                None if self.is_composed(index) => {
                    (self.compose(Some(index), nesting + 1)?, u8::MAX)
                }
                None => continue,
                Some(_) => {
                    let handle = self.file.layer_ref(index);
                    let shared =
                        handle.and_then(|handle| self.file.resolve_cel(handle, self.frame));
                    let shared = shared.ok_or_else(|| damaged("a cel is linked to nothing"))?;
                    (cel::pixels(self.file, layer, &shared.kind, self.canvas)?, shared.opacity)
                }
            };
            let opacity = match self.file.flags() & LAYERS_HAVE_OPACITY != 0 && !layer.background {
                true => scaled(opacity.into(), layer.opacity.into()) as u8,
                false => opacity,
            };
            let mode = self.blend_mode(layer);
            picture.combine(&pixels, pixels.bounds().origin, |below, above| {
                for (below, &above) in below.iter_mut().zip(above) {
                    *below = blend(mode, *below, above, opacity);
                }
            });
        }
        Ok(picture)
    }

    /// The layers that a z-index counts its steps over, from the bottom up. Hidden ones count.
    fn list(&self, group: Option<usize>, plan: &mut Vec<usize>) {
        let layers = self.file.layers().iter().enumerate();
        for (index, layer) in layers.filter(|(_, layer)| layer.parent == group) {
            plan.push(index);
            if layer.kind == LayerKind::Group && !self.is_composed(index) {
                self.list(Some(index), plan);
            }
        }
    }

    fn is_shown(&self, layer: &Layer) -> bool {
        let group = |layer: &&Layer| self.file.layers().get(layer.parent?);
        std::iter::successors(Some(layer), group).all(|layer| layer.visible)
    }

    /// Grey has no hue or saturation, so Aseprite has none of those modes for it.
    fn blend_mode(&self, layer: &Layer) -> BlendMode {
        match (self.file.color_mode(), layer.blend_mode) {
            (
                ColorMode::Grayscale,
                BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity,
            ) => BlendMode::Normal,
            (_, mode) => mode,
        }
    }

    fn is_composed(&self, layer: usize) -> bool {
        self.file.flags() & GROUPS_ARE_COMPOSED != 0
            && self.file.layers()[layer].kind == LayerKind::Group
    }

    fn cel(&self, layer: usize) -> Option<&Cel> {
        self.file.cel(self.file.layer_ref(layer)?, self.frame)
    }
}
