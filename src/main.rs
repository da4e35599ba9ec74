//! Lists what `build.rs` baked, by its generated names.

tilekiln_runtime::include_assets!();

fn main() {
    let wall = &manifest().sprites[sprites::blocks::WALL];
    println!("a wall is {} px, with its anchor at {:?}", wall.size, wall.anchor);
    println!("wood has {} blob tiles", manifest().terrains[terrains::WOOD].blob.len());
    for theme in Theme::ALL {
        println!("{} has {} page(s)", theme.name(), theme.pages().len());
    }
}
