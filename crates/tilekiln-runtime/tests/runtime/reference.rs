//! The reference values of the projection, the masks and occlusion, each computed afresh.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};
use tilekiln_runtime::*;

const GRID: Grid = Grid::isometric(Size::new(32, 16));
const BOARD: MapSize = MapSize::new(8, 8);

fn digest_start(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

#[test]
fn the_projection_gives_the_reference_digest() {
    assert_eq!(GRID.cell_to_screen(Cell::new(3, 2)), ScreenPoint::new(16, 40));
    assert_eq!(GRID.cell_to_screen(Cell::new(7, 7)), ScreenPoint::new(0, 112));

    let bounds = GRID.bounds(BOARD);
    let edges = [bounds.origin.x, bounds.origin.y, bounds.right(), bounds.bottom()];
    let covered = bounds.pixels().filter(|&pixel| BOARD.contains(GRID.pick(pixel))).count();
    let fill = covered * 1000 / bounds.size.area();
    let round_trip = |cell| GRID.centre_to_cell(GRID.cell_to_screen(cell));
    let mismatches = BOARD.rows().filter(|&cell| round_trip(cell) != cell).count();
    assert_eq!((edges, fill, mismatches), ([-128, -8, 128, 120], 500, 0));

    let centres = BOARD.rows().map(|cell| {
        let centre = GRID.cell_to_screen(cell);
        format!("{},{}:{},{}", cell.x, cell.y, centre.x, centre.y)
    });
    let edges = joined(edges.iter().map(i32::to_string), ",");
    let text = format!("{}|box:{edges}|rt:{mismatches}|fill:{fill}", joined(centres, ";"));
    assert_eq!(digest_start(&text), "f5a5286626176785");
}

#[test]
fn the_lattice_inverse_is_exact_on_centres_and_wrong_for_three_pixels_in_four() {
    for grid in [GRID, Grid::isometric(Size::new(132, 66)), Grid::square(Size::new(16, 24))] {
        for cell in MapSize::new(20, 20).rows().map(|cell| cell.step(-10, -10)) {
            assert_eq!(grid.centre_to_cell(grid.cell_to_screen(cell)), cell);
        }
    }
    let area = ScreenRect::from_edges(-64, -64, 64, 64);
    let wrong = area.pixels().filter(|&at| GRID.centre_to_cell(at) != GRID.pick(at)).count();
    assert_eq!(wrong * 100 / area.size.area(), 75);
}

#[test]
fn the_reference_board_gives_the_reference_digest() {
    let rows = ["........", ".#...C..", "..#.....", "...#....", "....#..."];
    let heights = CellMap::from_fn(BOARD, |cell| {
        match rows.get(cell.y as usize).map(|row| row.as_bytes()[cell.x as usize]) {
            Some(b'#') => 2,
            Some(b'C') => 1,
            _ => 0,
        }
    });
    let occlusion = Occlusion::new(heights);
    let (heights, depths) = (occlusion.heights(), occlusion.depths());

    let (mut histogram, mut columns) = (BTreeMap::new(), BTreeMap::new());
    for cell in BOARD.rows() {
        *histogram.entry(depths[cell]).or_insert(0) += 1;
        *columns.entry(GRID.cell_to_screen(cell).x).or_insert(0) += 1;
    }
    assert_eq!(histogram, BTreeMap::from([(0, 59), (1, 2), (2, 1), (3, 1), (4, 1)]));
    assert_eq!((columns.len(), columns.values().max()), (15, Some(&8)));
    assert_eq!(BOARD.rows().filter(|&cell| depths[cell] <= 3).count(), 63);
    assert_eq!(occlusion.over(3).map(|c| (c, depths[c])).collect::<Vec<_>>(), [([0, 0].into(), 4)]);

    let name = |cell: Cell| format!("{},{}", cell.x, cell.y);
    let order: Vec<_> = BOARD.diagonals().map(name).collect();
    assert_eq!(order[..4], ["0,0", "0,1", "1,0", "0,2"]);
    assert_eq!(order[60..], ["7,5", "6,7", "7,6", "7,7"]);

    let cells = BOARD.diagonals().map(|c| format!("{}:{}:{}", name(c), heights[c], depths[c]));
    let text = format!(
        "{}|order:{}|viol:{}|cols:{}",
        joined(cells, ";"),
        order.join(","),
        joined(occlusion.over(3).map(name), ";"),
        columns.len()
    );
    assert_eq!(digest_start(&text), "5394a5ceaa8414e0");
}

#[test]
fn diagonals_are_all_cells_sorted_by_sum_then_x() {
    for size in [[1, 1], [1, 5], [6, 1], [4, 7], [7, 4], [0, 3]].map(MapSize::from) {
        let mut sorted: Vec<_> = size.rows().collect();
        sorted.sort_by_key(|cell| (cell.x + cell.y, cell.x));
        assert_eq!(size.diagonals().collect::<Vec<_>>(), sorted);
    }
}

#[test]
fn the_table_ranks_the_47_masks_whose_diagonals_have_both_sides() {
    let reduce = |raw: u8| {
        let corners = [(2, 1 | 4), (8, 4 | 16), (32, 16 | 64), (128, 64 | 1)];
        corners.iter().fold(raw, |m, &(bit, sides)| if raw & sides == sides { m } else { m & !bit })
    };
    let masks: Vec<u8> = (0..=255).map(reduce).collect::<BTreeSet<_>>().into_iter().collect();
    assert_eq!(masks, BlobMask::ALL.map(BlobMask::bits));
    for raw in 0..=255 {
        assert_eq!(masks[BlobMask::TABLE[raw as usize] as usize], reduce(raw));
    }
    assert_eq!(BlobMask::TABLE[..5], [0, 1, 0, 1, 2]);
}

#[test]
fn masks_count_clockwise_from_north_and_from_the_top_left() {
    let blob = |cells: &[[i32; 2]]| {
        BlobMask::around(Cell::new(5, 5), |cell| cells.contains(&cell.into())).bits()
    };
    assert_eq!([[5, 4], [6, 5], [5, 6], [4, 5]].map(|cell| blob(&[cell])), [1, 4, 16, 64]);
    assert_eq!(blob(&[[5, 4], [6, 5], [6, 4], [4, 4]]), 1 | 2 | 4);

    let dual = |only: [i32; 2]| DualMask::around(Corner::new(5, 5), |c| c == only.into()).bits();
    assert_eq!([[4, 4], [5, 4], [5, 5], [4, 5]].map(dual), [1, 2, 4, 8]);
    assert_eq!(GRID.corner_to_screen(Corner::new(3, 2)), ScreenPoint::new(16, 32));
}

#[test]
fn a_footprint_is_centred_between_its_cells() {
    for (fx, fy) in [(1, 1), (2, 1), (1, 2), (2, 3), (4, 1)] {
        let tile = Size::new(34, 18);
        let expected = [(fx - fy) * tile.width, (fx + fy - 2) * tile.height];
        let centre = Grid::isometric(tile).footprint_centre(Footprint::new(fx, fy));
        assert_eq!(centre, expected.map(|quarters| quarters.div_euclid(4)).into());
    }
}
