//! A bitmap font for labels. Each glyph is three dots wide and five high.

use tilekiln_core::picture::{CLEAR, Raster, Rgba};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasRect, Size};

const LETTERS: &str = "abcdefghijklnorstuvwx0123456789-";
/// The five rows of the glyphs, with three columns for each character of `LETTERS`.
const DOTS: [&[u8]; 5] = [
    b".#.##..####.######.###.####..##.##..###.#.##..######.##.##.##.####.#.##.##.#.####.###########...",
    b"#.##.##..#.##..#..#..#.#.#...##.##..#.##.##.##...#.#.##.##.##.##.###...#..##.##..#....##.##.#...",
    b"#####.#..#.###.##.#.####.#...###.#..#.##.###..#..#.#.##.####.#.#.#.#..#..#.#####.###.#.#########",
    b"#.##.##..#.##..#..#.##.#.#.#.##.##..#.##.##.#..#.#.#.##.#####.##.#.#.#....#..#..##.#.#.#.#..#...",
    b"#.###..####.####...###.####.#.#.#####.#.#.#.###..#.###.#.#.##.############...###.###.#.#####....",
];
/// The side of a dot, in pixels.
const DOT: i32 = 2;
/// The line height, in pixels.
pub const LINE: i32 = 7 * DOT;

/// Draws one line of text. A character that is not in the font is left blank.
pub fn write(text: &str, ink: Rgba) -> Raster<Canvas> {
    let glyphs: Vec<_> = text.chars().map(|letter| LETTERS.find(letter)).collect();
    let size = Size::new(glyphs.len() as i32 * 4 * DOT, DOTS.len() as i32 * DOT);
    Raster::from_fn(CanvasRect::of_size(size), |point| {
        let (x, y) = ((point.x / DOT) as usize, (point.y / DOT) as usize);
        let is_set =
            x % 4 < 3 && glyphs[x / 4].is_some_and(|glyph| DOTS[y][3 * glyph + x % 4] == b'#');
        if is_set { ink } else { CLEAR }
    })
}
