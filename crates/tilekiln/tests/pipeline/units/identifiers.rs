use tilekiln_model::identifier::*;

#[test]
fn names_become_legal_paths() {
    assert_eq!(sprite("Type/2nd floor/old-wall"), "sprites::type_::_2nd_floor::OLD_WALL");
    assert_eq!(sprite("地形/стена"), "sprites::地形::СТЕНА");
    assert_eq!(sprite("self/-"), "sprites::self_::__");
    assert_eq!(terrain("terrains/wood"), "terrains::WOOD");
    assert_eq!(terrain("ground/wood"), "terrains::ground::WOOD");
    assert_eq!(["cozy-clean", "self", "8bit"].map(theme), ["CozyClean", "Self_", "_8bit"]);
    assert_eq!(["ALL", "all"].map(theme), ["ALL_", "All"]);
}
