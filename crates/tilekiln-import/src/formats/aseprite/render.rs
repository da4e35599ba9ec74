//! Renders one frame of an Aseprite file, compositing the layers in Aseprite's order.

use aseprite::{AsepriteFile, BlendMode, Cel, ColorMode, Layer, LayerKind};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{Picture, Raster};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasRect, Size};

use super::blend::{blend, scaled};
use super::cel;
use super::file::{damaged, unsupported};

/// The header flag that says that the layers' opacity fields are valid.
const LAYERS_HAVE_OPACITY: u32 = 1;
/// The header flag that says that each group is composited on its own, then drawn as one layer.
const GROUPS_ARE_COMPOSED: u32 = 2;
/// The deepest nesting of separately composited groups, each of which needs its own canvas.
const MAX_NESTING: usize = 16;

pub fn frame(file: &AsepriteFile, frame: usize, canvas: Size) -> Result<Picture, Diagnostic> {
    let renderer = FrameRenderer { file, frame, canvas: CanvasRect::of_size(canvas) };
    Ok(Picture::from_ink(canvas, renderer.compose(None, 0)?.trimmed()))
}

struct FrameRenderer<'a> {
    file: &'a AsepriteFile,
    frame: usize,
    canvas: CanvasRect,
}

impl FrameRenderer<'_> {
    /// Draws the layers of `group`, or of the whole file if it is `None`. The background comes
    /// first, and each cel's z-index moves it up or down among the other layers. Hidden layers and
    /// reference layers are skipped. `nesting` counts the separately composited groups that are
    /// being drawn.
    fn compose(&self, group: Option<usize>, nesting: usize) -> Result<Raster<Canvas>, Diagnostic> {
        if nesting > MAX_NESTING {
            return Err(unsupported("composed groups nested more than 16 deep"));
        }
        let mut order = Vec::new();
        self.list_layers(group, &mut order);
        let z_index = |layer| self.cel(layer).map_or(0, |cel| i32::from(cel.z_index));
        if nesting > 0 && order.iter().any(|&layer| z_index(layer) != 0) {
            return Err(unsupported("a z-index inside a group that is composed separately"));
        }
        let mut order: Vec<_> = (0..).zip(order).collect();
        order.sort_by_key(|&(position, layer)| {
            (!self.file.layers()[layer].background, position + z_index(layer), z_index(layer))
        });

        let mut picture = Raster::clear(self.canvas);
        for (_, index) in order {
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
            let opacity = if self.file.flags() & LAYERS_HAVE_OPACITY != 0 && !layer.background {
                scaled(opacity.into(), layer.opacity.into()) as u8
            } else {
                opacity
            };
            let mode = self.blend_mode(layer);
            // The closure is called for each row of the overlap.
            picture.combine(&pixels, pixels.bounds().origin, |below, above| {
                for (below, &above) in below.iter_mut().zip(above) {
                    *below = blend(mode, *below, above, opacity);
                }
            });
        }
        Ok(picture)
    }

    /// Appends the indices of the layers in `group` to `order`, from the bottom up. A cel's z-index
    /// counts steps in this list, so hidden layers are included.
    fn list_layers(&self, group: Option<usize>, order: &mut Vec<usize>) {
        let layers = self.file.layers().iter().enumerate();
        for (index, layer) in layers.filter(|(_, layer)| layer.parent == group) {
            order.push(index);
            if layer.kind == LayerKind::Group && !self.is_composed(index) {
                self.list_layers(Some(index), order);
            }
        }
    }

    /// Returns whether the layer and all the groups around it are visible.
    fn is_shown(&self, layer: &Layer) -> bool {
        let group = |layer: &&Layer| self.file.layers().get(layer.parent?);
        std::iter::successors(Some(layer), group).all(|layer| layer.visible)
    }

    /// Returns the layer's blend mode. Greyscale has no hue or saturation, so Aseprite treats the
    /// modes that need them as normal.
    fn blend_mode(&self, layer: &Layer) -> BlendMode {
        match (self.file.color_mode(), layer.blend_mode) {
            (
                ColorMode::Grayscale,
                BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity,
            ) => BlendMode::Normal,
            (_, mode) => mode,
        }
    }

    /// Returns whether the layer is a group that is composited on its own.
    fn is_composed(&self, layer: usize) -> bool {
        self.file.flags() & GROUPS_ARE_COMPOSED != 0
            && self.file.layers()[layer].kind == LayerKind::Group
    }

    fn cel(&self, layer: usize) -> Option<&Cel> {
        self.file.cel(self.file.layer_ref(layer)?, self.frame)
    }
}
