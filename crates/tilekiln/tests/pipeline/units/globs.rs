use fastrand::Rng;

use tilekiln_model::config::*;

#[test]
fn a_set_matches_what_each_of_its_globs_does_alone() {
    let mut rng = Rng::with_seed(0);
    let mut join = |parts: &[&str]| {
        String::from_iter((0..rng.u8(1..6)).map(|_| parts[rng.usize(..parts.len())]))
    };
    let literals = ["a", "b", "/", "ab/", ".png", "long-name", ",", "]", "é"];
    let wildcards = ["*", "**", "**/", "/**", "?", "[ab]", "[!a]", "[]]", "{a,b/}", "{,*.png}"];
    let parts = [&literals[..], &wildcards].concat();
    let globs = Vec::from_iter((0..600).filter_map(|_| Glob::try_from(join(&parts)).ok()));
    let set = GlobSet::new(globs.iter().collect());

    let mut matches = 0;
    for path in (0..600).map(|_| join(&literals)) {
        let is_match = |&index: &usize| globs[index].matches(&path);
        let wanted = Vec::from_iter((0..globs.len()).filter(is_match));
        assert_eq!(set.matching(&path), wanted, "{path}");
        matches += wanted.len();
    }
    assert!(matches > 1000, "{matches}");
}

#[test]
fn a_wildcard_takes_one_letter_of_any_alphabet() {
    let cases = [
        ("caf?", "café", true),
        ("caf??", "café", false),
        ("地?/[а-я]", "地形/ж", true),
        ("地?/[а-я]", "形形/ж", false),
        ("[!é]", "è", true),
        ("[!é]", "É", false),
    ];
    for (glob, text, wanted) in cases {
        assert_eq!(Glob::try_from(glob.to_owned()).unwrap().matches(text), wanted, "{glob} {text}");
    }
}

#[test]
fn globs_for_single_files_are_filed_apart() {
    for form in ["**/sN.png", "units/uN/**", "*/sN.{png,ase}", "{a,b}/sN_*"] {
        let glob = |number: u32| Glob::try_from(form.replace('N', &number.to_string())).unwrap();
        let globs = Vec::from_iter((0..2000).map(glob));
        let set = GlobSet::new(globs.iter().collect());
        let (unfiled, most_filed_together) = set.worst_case();
        assert!(unfiled == 0 && most_filed_together < 4);
    }
}
