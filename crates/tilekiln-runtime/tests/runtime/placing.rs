//! From the map to the screen and back.

use fastrand::Rng;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{
    Cell, CellMap, Corner, Direction, Grid, MapSize, Occlusion, Position, ScreenPoint, ScreenRect,
    Size,
};

#[test]
fn picking_agrees_with_the_drawn_floors_at_every_pixel() {
    for [width, height] in [[32, 16], [36, 18], [64, 32], [132, 66], [20, 14], [16, 16]] {
        let tile = Size::new(width, height);
        for (grid, is_diamond) in [(Grid::isometric(tile), true), (Grid::square(tile), false)] {
            for pixel in ScreenRect::from([-150, -90, 300, 180]).pixels() {
                let from_centre = pixel - grid.cell_to_screen(grid.pick(pixel));
                let across = (2 * from_centre.x + 1).abs() * height;
                let down = (2 * from_centre.y + 1).abs() * width;
                let reach = if is_diamond { across + down } else { across.max(down) };
                assert!(reach <= width * height, "{grid:?} at {pixel:?}");
            }
        }
    }
}

#[test]
fn positions_between_cells_and_above_them_are_projected() {
    let grid = Grid::isometric(Size::new(32, 16)).with_block_px(24);
    let screen = |position| <[i32; 2]>::from(grid.to_screen(position));
    assert_eq!(screen(Position::on(Cell::new(3, 2), 2)), [16, -8]);
    assert_eq!(screen(Position::new(128, 0, 64)), [8, -2]);
    assert_eq!(screen(Position::new(-1, 0, 0)), [-1, -1]);
    assert_eq!(screen(Corner::new(0, 0).into()), [0, -8]);
    assert_eq!(grid.pick_on_level([16, -8].into(), 2), Cell::new(3, 2));
    assert_eq!(Position::new(127, -129, 9).cell(), Cell::new(0, -1));
}

/// A 48×40 canvas, of which 40×30 pixels lie turned on the page.
fn table() -> Sprite {
    let mut sprite = Sprite::default();
    (sprite.rect, sprite.rotated) = ([100, 200, 30, 40].into(), true);
    (sprite.size, sprite.offset, sprite.anchor) = ([48, 40].into(), [4, 7].into(), [24, 28].into());
    (sprite.footprint, sprite.block_height) = ([2, 1].into(), 1);
    sprite
}

#[test]
fn a_quad_accounts_for_footprint_anchor_trim_and_rotation() {
    let quad = Grid::isometric(Size::new(32, 16)).quad(&table(), Cell::new(1, 0));
    let vertices = quad.vertices().map(|(screen, page)| [screen.x, screen.y, page.x, page.y]);
    // A turn clockwise takes the top left to the top right.
    let expected = [[4, -9, 130, 200], [44, -9, 130, 240], [44, 21, 100, 240], [4, 21, 100, 200]];
    assert_eq!(vertices, expected);
    assert_eq!(table().anchor_y_up(), [0.5, 0.3]);
}

#[test]
fn a_sprite_fills_its_footprint_to_its_block_height() {
    let volume = table().volume(Cell::new(1, 0));
    assert_eq!(
        [volume.min(), volume.max()],
        [Position::new(128, -128, 0), Position::new(640, 128, 256)]
    );
}

#[test]
fn occlusion_follows_a_changing_board() {
    let (rng, size) = (&mut Rng::with_seed(0), MapSize::new(9, 6));
    let mut heights = CellMap::from_fn(size, |_| rng.i32(0..2));
    let mut occlusion = Occlusion::new(heights.clone());
    for _ in 0..500 {
        let cell = Cell::new(rng.i32(0..9), rng.i32(0..6));
        heights[cell] = rng.i32(0..3);
        occlusion.set_height(cell, heights[cell]);
        for cell in size.rows() {
            let tall = (1..9).filter(|&k| heights.get(cell.step(k, k)).is_some_and(|&h| h >= 1));
            assert_eq!(occlusion.depths()[cell], tall.count() as i32);
        }
    }
}

#[test]
fn a_grids_geometry_agrees_with_its_projection() {
    let tile = Size::new(36, 18);
    for grid in [Grid::isometric(tile), Grid::square(tile)] {
        let centre = ScreenPoint::new(0, 0);
        let corners = Cell::new(0, 0).corners().map(|at| grid.corner_to_screen(at) - centre);
        assert!(grid.outline().eq(corners));
        assert_eq!(grid.fills_tile(), grid.pick(ScreenPoint::new(17, 8)) == Cell::new(0, 0));

        let on_screen = |direction: Direction| {
            let (east, south) = direction.step();
            grid.cell_to_screen(Cell::new(east, south))
        };
        assert_eq!(on_screen(grid.toward_viewer()), ScreenPoint::new(0, 18));
        for direction in Direction::ALL {
            let (plain, mirrored) =
                (on_screen(direction), on_screen(grid.mirror_direction(direction)));
            assert_eq!((mirrored.x, mirrored.y), (-plain.x, plain.y));
        }
    }
}
