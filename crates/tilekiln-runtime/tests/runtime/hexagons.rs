//! Hexagonal grids against the crate `hexx`, and the picking of any grid against its outlines.

use fastrand::Rng;
use hexx::{Hex, HexLayout, HexOrientation, OffsetHexMode, Vec2};
use tilekiln_runtime::{
    Cell, Grid, MapSize, OffsetRows, Position, ScreenPoint, ScreenRect, Size, Top,
};

fn any_cell(rng: &mut Rng) -> Cell {
    Cell::new(rng.i32(-40..40), rng.i32(-40..40))
}

fn hex(cell: Cell) -> Hex {
    Hex::new(cell.x, cell.y)
}

#[test]
fn projection_picking_neighbours_distance_and_offsets_agree_with_hexx() {
    let rng = &mut Rng::with_seed(0);
    for round in 0..200 {
        // `hexx` stretches a regular hexagon, whose side is half its length.
        let (length, breadth) = (4 * rng.i32(1..30), 2 * rng.i32(1..50));
        let (along, across) = (length as f32 / 2.0, breadth as f32 / 3f32.sqrt());
        let (top, tile, orientation, scale, modes) = if round % 2 == 0 {
            (
                Top::Flat,
                Size::new(length, breadth),
                HexOrientation::Flat,
                Vec2::new(along, across),
                [OffsetRows::OddColumns, OffsetRows::EvenColumns],
            )
        } else {
            (
                Top::Pointy,
                Size::new(breadth, length),
                HexOrientation::Pointy,
                Vec2::new(across, along),
                [OffsetRows::OddRows, OffsetRows::EvenRows],
            )
        };
        let (grid, layout) = (
            Grid::hexagonal(tile, length / 2, top),
            HexLayout { orientation, scale, origin: Vec2::ZERO },
        );
        for _ in 0..50 {
            let (cell, other) = (any_cell(rng), any_cell(rng));
            let (centre, wanted) =
                (grid.cell_to_screen(cell), layout.hex_to_world_pos(hex(cell)).round());
            assert_eq!([centre.x as f32, centre.y as f32], wanted.to_array());
            assert_eq!((grid.centre_to_cell(centre), grid.to_screen(cell.into())), (cell, centre));
            assert_eq!(grid.distance(cell, other), hex(cell).unsigned_distance_to(hex(other)));
            let neighbours = Vec::from_iter(grid.neighbours(cell).map(|(_, near)| hex(near)));
            assert!(
                neighbours.len() == 6
                    && hex(cell).all_neighbors().iter().all(|near| neighbours.contains(near))
            );
            for (rows, mode) in modes.into_iter().zip([OffsetHexMode::Odd, OffsetHexMode::Even]) {
                let offset = hex(cell).to_offset_coordinates(mode, orientation);
                assert_eq!(
                    (grid.to_offset(cell, rows), grid.from_offset(offset, rows)),
                    (offset, cell)
                );
            }

            // A point that is on an edge, to the precision of `hexx`, may go to either side.
            let picked_at = |point: Vec2| {
                let around = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                    .map(|step| layout.world_pos_to_hex(point + 0.01 * step));
                move |found: Cell| around.contains(&hex(found))
            };
            let pixel = ScreenPoint::new(rng.i32(-500..500), rng.i32(-500..500));
            assert!(
                picked_at(Vec2::new(pixel.x as f32, pixel.y as f32) + 0.5)(grid.pick(pixel)),
                "{grid:?} {pixel:?}"
            );
            let at = Position::new(rng.i32(-999..999), rng.i32(-999..999), 0);
            let point = layout.fract_hex_to_world_pos(Vec2::new(at.x as f32, at.y as f32) / 256.0);
            assert!(picked_at(point)(grid.cell_at(at)), "{grid:?} {at:?}");
        }
    }
}

fn any_grid(rng: &mut Rng) -> Grid {
    let tile = Size::new(rng.i32(3..24), rng.i32(3..24));
    match rng.u8(..5) {
        0 => Grid::square(tile),
        1 | 2 => Grid::hexagonal(tile, rng.i32(0..=tile.width), Top::Flat),
        _ => Grid::hexagonal(tile, rng.i32(0..=tile.height), Top::Pointy),
    }
}

#[test]
fn every_pixel_is_picked_as_the_cell_whose_outline_holds_it() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let grid = any_grid(rng);
        let outline = Vec::from_iter(grid.outline());
        for pixel in ScreenRect::from_edges(-30, -30, 30, 30).pixels() {
            let from_centre = pixel - grid.cell_to_screen(grid.pick(pixel));
            let is_inside = (0..outline.len()).all(|index| {
                let (from, to) = (outline[index], outline[(index + 1) % outline.len()]);
                let [x, y] = [2 * (from_centre.x - from.x) + 1, 2 * (from_centre.y - from.y) + 1];
                (to.x - from.x) * y >= (to.y - from.y) * x
            });
            assert!(is_inside, "{grid:?} {pixel:?}");
        }
    }
}

#[test]
fn neighbours_lie_where_their_directions_say_and_maps_are_drawn_from_the_top() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..100 {
        let grid = any_grid(rng);
        for (direction, near) in grid.neighbours(Cell::new(0, 0)) {
            let ScreenPoint { x, y, .. } = grid.cell_to_screen(near);
            assert_eq!((x.signum(), y.signum()), direction.step(), "{grid:?}");
        }
        let size = MapSize::new(rng.i32(1..7), rng.i32(1..7));
        for grid in [grid, Grid::isometric(Size::new(32, 16))] {
            let mut wanted = Vec::from_iter(size.rows());
            wanted.sort_by_key(|&cell| (grid.cell_to_screen(cell).y, grid.cell_to_screen(cell).x));
            assert_eq!(Vec::from_iter(grid.back_to_front(size)), wanted, "{grid:?}");
        }
    }
}
