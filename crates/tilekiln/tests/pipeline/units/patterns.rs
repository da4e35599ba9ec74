use tilekiln_model::config::*;

/// The set, the facing and the frame, with spaces between them.
fn find(pattern: &str, facings: &str, name: &str) -> Option<String> {
    let facings =
        if facings.is_empty() { Facings::default() } else { toml::from_str(facings).unwrap() };
    let Member { set, facing, frame } =
        Pattern::try_from(pattern.to_owned()).unwrap().find(name, &facings)?;
    let fields = [Some(set), facing.map(|one| one.to_string()), frame.map(|one| one.to_string())];
    Some(Vec::from_iter(fields.into_iter().flatten()).join(" "))
}

#[test]
fn a_name_is_split_into_its_set_facing_and_frame() {
    let angles = "n = 0\ne = 90\ns = 45\nw = 145";
    let cases = [
        ("*_{facing}_{frame}", "", "goblin/run_ne_07", "goblin/run ne 7"),
        ("{facing}_*{frame}", "s = 0", "Male_0_Run13", "Male_Run s 13"),
        ("{facing}/{frame}", angles, "cart/move/90/0002", "cart/move e 2"),
        ("*{facing}", angles, "cart145", "cart w"),
        ("{facing}", "", "carNE", "car ne"),
        ("{facing}{frame}", "n = 0", "walk_012", "walk n 12"),
        ("{facing}/**/{frame}", "", "sw/orc/die/3", "orc/die sw 3"),
        ("{frame}_{facing}", "w = 'left'", "hérø/2_Left", "hérø w 2"),
        ("{frame}*", "", "fire12b", "fireb 12"),
        ("{frame}", "", "3", "frames 3"),
    ];
    for (pattern, facings, name, wanted) in cases {
        assert_eq!(find(pattern, facings, name).as_deref(), Some(wanted), "{pattern} {name}");
    }
}

#[test]
fn part_of_a_word_is_no_facing() {
    for name in ["tree", "car_NED", "car_ne_old", "carWNE", "ñe"] {
        assert_eq!(find("{facing}", "", name), None, "{name}");
    }
    assert_eq!(find("{facing}/{frame}", "n = 0", "cart/180/1"), None);
    assert_eq!(find("{facing}_*_{frame}", "", "n_a/b_1"), None);
}
