//! `id-collision`: the lock file gives one Tiled or Godot id to two pieces of art, as can happen
//! when two Git branches are merged.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::first_few;
use tilekiln_model::config::Settings;
use tilekiln_model::ids::Id;

/// Reports that the two named pieces of art share `id`. `maps` lists the map files that use the id.
pub fn shared_by(
    [one, other]: [&str; 2],
    id: &Id,
    maps: &[&str],
    settings: &Settings,
) -> Diagnostic {
    let what = match id {
        Id::Tiled(id) => format!("the id {id} in Tiled"),
        Id::Godot(id) => format!("the id {id} in Godot"),
        Id::Files(name) => format!("the tilesets named `{name}`"),
        Id::Block { list, block } => format!("the place of variant {} of `{list}`", block + 1),
    };
    let mut message = format!("the lock gives both `{one}` and `{other}` {what}");
    if !maps.is_empty() {
        message += &format!(", which is on {}", first_few(maps.iter().copied()));
    }
    let help = format!(
        "give one of them a new id, as with `{}`, and paint that one again where it was used",
        settings.commands.with_names("ids renumber", &[other])
    );
    Diagnostic::new(Rule::IdCollision, message, help)
}
