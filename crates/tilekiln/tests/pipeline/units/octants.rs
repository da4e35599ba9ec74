use tilekiln_model::terrain::*;
use tilekiln_runtime::Cell;

#[test]
fn neighbouring_tiles_agree_on_the_edge_between_them() {
    for tile in TileMask::all() {
        for octant in Octant::ALL {
            let (x, y) = octant.side().step();
            if let Some(neighbour) = tile.neighbour(Cell::new(x, y)) {
                assert_eq!(octant.edge(tile), octant.across().edge(neighbour), "{tile} {octant:?}");
            }
        }
    }
    assert_eq!(Octant::ALL.map(|octant| octant.twin().index()), [7, 2, 1, 4, 3, 6, 5, 0]);
}
