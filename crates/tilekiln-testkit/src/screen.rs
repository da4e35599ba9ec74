//! Draws sprites as a graphics card would: each as two textured triangles, from its vertices.

use image::{Rgba, RgbaImage};
use tilekiln_runtime::{Drawn, ScreenRect};

use crate::Built;

/// How a part of the screen is shown.
#[derive(Clone, Copy)]
pub struct View {
    pub rect: ScreenRect,
    pub zoom: f64,
    /// Whether pages are sampled with linear filtering. Otherwise the nearest pixel is taken.
    pub is_smooth: bool,
}

/// What is drawn in a view.
pub struct Screen {
    pub picture: RgbaImage,
    /// For each pixel, row by row, the index of the last sprite that is at least half opaque there.
    pub topmost: Vec<Option<usize>>,
    view: View,
}

impl View {
    /// A view of the art's own pixels.
    pub fn plain(rect: ScreenRect) -> Self {
        Self { rect, zoom: 1.0, is_smooth: false }
    }
}

impl Built {
    /// Draws sprites from back to front, in the default theme.
    pub fn screen(&self, sprites: impl IntoIterator<Item = Drawn>, view: View) -> Screen {
        let [width, height] =
            <[i32; 2]>::from(view.rect.size).map(|side| (f64::from(side) * view.zoom) as u32);
        let mut screen = Screen {
            picture: RgbaImage::new(width, height),
            topmost: vec![None; (width * height) as usize],
            view,
        };
        for (index, drawn) in sprites.into_iter().enumerate() {
            let number = usize::from(self.manifest.sprites[drawn.sprite].page);
            let page = &self.pages["default"][number];
            // The page may be a scaled copy, or a mip level.
            let scale = f64::from(page.width()) / f64::from(self.manifest.pages[number].size.width);
            let vertices = drawn.vertices(&self.manifest).map(|([x, y], on_page)| {
                let [x, y] = screen.to_picture([x.into(), y.into()]);
                [x, y, f64::from(on_page.x) * scale, f64::from(on_page.y) * scale]
            });
            for triangle in [[0, 1, 2], [0, 2, 3]] {
                screen.fill(triangle.map(|corner| vertices[corner]), page, drawn.style.tint, index);
            }
        }
        screen
    }
}

impl Screen {
    fn to_picture(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let View { rect, zoom, .. } = self.view;
        [(x - f64::from(rect.origin.x)) * zoom, (y - f64::from(rect.origin.y)) * zoom]
    }

    /// The point of the screen that the middle of a pixel of the picture shows.
    pub fn to_screen(&self, x: u32, y: u32) -> [f64; 2] {
        let View { rect, zoom, .. } = self.view;
        [
            (f64::from(x) + 0.5) / zoom + f64::from(rect.origin.x),
            (f64::from(y) + 0.5) / zoom + f64::from(rect.origin.y),
        ]
    }

    /// The colour at a point of the screen.
    pub fn at(&self, point: [f64; 2]) -> Rgba<u8> {
        let [x, y] = self.to_picture(point);
        self.picture[(x as u32, y as u32)]
    }

    /// Saves the picture in the folder that `TILEKILN_PICTURES` names, if it is set.
    pub fn save(&self, name: &str) {
        if let Some(folder) = std::env::var_os("TILEKILN_PICTURES") {
            self.picture.save(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
        }
    }

    /// Fills a triangle, each of whose vertices is a place in the picture and a place on the page.
    fn fill(&mut self, [a, b, c]: [[f64; 4]; 3], page: &RgbaImage, tint: [u8; 4], index: usize) {
        let cross = |from: [f64; 4], to: [f64; 4], [x, y]: [f64; 2]| {
            (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])
        };
        let area = cross(a, b, [c[0], c[1]]);
        let span = |axis: usize, limit: u32| {
            a[axis].min(b[axis]).min(c[axis]) as u32
                ..(a[axis].max(b[axis]).max(c[axis]).ceil() as u32).min(limit)
        };
        for y in span(1, self.picture.height()) {
            for x in span(0, self.picture.width()) {
                // The small offsets keep a pixel from lying on an edge, and so in two triangles.
                let point = [f64::from(x) + 0.500_13, f64::from(y) + 0.500_71];
                let weights = [cross(b, c, point), cross(c, a, point), cross(a, b, point)]
                    .map(|part| part / area);
                if area == 0.0 || weights.iter().any(|&weight| weight < 0.0) {
                    continue;
                }
                let on_page = [2, 3]
                    .map(|axis| a[axis] * weights[0] + b[axis] * weights[1] + c[axis] * weights[2]);
                let sampled = sample(page, on_page, self.view.is_smooth);
                let colour: [f64; 4] =
                    std::array::from_fn(|at| sampled[at] * f64::from(tint[at]) / 255.0);
                let (alpha, below) = (colour[3] / 255.0, self.picture[(x, y)].0.map(f64::from));
                let shows_through = below[3] / 255.0 * (1.0 - alpha);
                let mut mixed = [0, 1, 2, 3].map(|at| {
                    (colour[at] * alpha + below[at] * shows_through) / (alpha + shows_through)
                });
                mixed[3] = 255.0 * (alpha + shows_through);
                self.picture[(x, y)] = Rgba(mixed.map(|channel| channel.round() as u8));
                if alpha >= 0.5 {
                    self.topmost[(y * self.picture.width() + x) as usize] = Some(index);
                }
            }
        }
    }
}

fn sample(page: &RgbaImage, [x, y]: [f64; 2], is_smooth: bool) -> [f64; 4] {
    let texel = |x: f64, y: f64| {
        page[((x as u32).min(page.width() - 1), (y as u32).min(page.height() - 1))].0.map(f64::from)
    };
    if !is_smooth {
        return texel(x, y);
    }
    let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
    let mix = |a: [f64; 4], b: [f64; 4], share: f64| {
        [0, 1, 2, 3].map(|at| a[at] + (b[at] - a[at]) * share)
    };
    let row = |y| mix(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
    mix(row(top), row(top + 1.0), y - 0.5 - top)
}
