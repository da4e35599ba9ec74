use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::run;

fn high() -> RgbaImage {
    padded(&block(7), [0, 0, 0, 1])
}

#[test]
#[cfg(unix)]
fn annotations_are_escaped_and_name_files_from_the_repository() {
    let studio = Studio::without_settings();
    studio.write(".git/HEAD", "").write("game/config/tilekiln.toml", ISO);
    studio.write("game/assets/50%, a:b\n::error.png", png(&high()));
    let ran = run(&studio, "check --project game --format github");
    assert_eq!(
        ran.stdout.lines().next().unwrap(),
        "::error file=game/assets/50%25%2C a%3Ab%0A%3A%3Aerror.png,title=base-off-grid::\
         assets/50%25, a:b%0A::error.png: the base is 1 px above its place%0A\
         help: move the art 1 px down, or run `tilekiln fix`"
    );
    assert_eq!((ran.code, ran.stdout.lines().count()), (1, 2));

    let ran = run(
        studio.write("game/config/tilekiln.toml", "\nx = 1"),
        "check --project game --format github",
    );
    assert!(
        ran.stdout.starts_with("::error file=game/config/tilekiln.toml,line=2,"),
        "{}",
        ran.stdout
    );
}

#[test]
fn fix_says_what_it_did_and_what_it_could_not() {
    let studio = Studio::new(ISO);
    studio.draw("high", &high()).draw("blob", &solid(8, 8, RED));
    assert!(
        run(&studio, "fix --dry-run")
            .stdout
            .starts_with("would mend assets/high.png: art 1 px down\n")
    );
    let only_high = Studio::new(ISO);
    assert_eq!(run(only_high.draw("high", &high()), "fix --dry-run").code, 1);
    assert_eq!(run(&only_high, "fix").code, 0);
    let ran = run(&studio, "fix --format json");
    assert_eq!((ran.code, &ran.json()["mended"][0]["file"]), (1, &"assets/high.png".into()));
    assert_eq!(ran.json()["findings"][0]["rule"], "base-missing");
}

#[test]
fn init_then_template_then_build() {
    let studio = Studio::without_settings();
    assert_eq!(run(&studio, "init --tile 33x16").code, 2);
    assert_eq!(run(&studio, "init --tile 64x32").code, 0);
    assert_eq!(run(&studio, "template --height 2 --out assets").code, 0);
    assert_eq!(
        run(&studio, "build --deny-warnings --format json").json()["summary"]["verified"],
        1
    );
}

#[test]
fn explain_prints_the_rule_s_text_or_the_nearest_name() {
    let studio = Studio::without_settings();
    assert!(run(&studio, "explain odd-width").stdout.ends_with(Rule::OddWidth.explanation()));
    let ran = run(&studio, "explain odd_width");
    assert!(ran.code == 2 && ran.stderr.contains("did you mean `odd-width`?"));
}

#[test]
fn completions_know_the_commands_and_options() {
    let studio = Studio::without_settings();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let ran = run(&studio, &format!("completions {shell}"));
        let is_known = |word| ran.stdout.contains(word);
        assert!(ran.code == 0 && is_known("template") && is_known("deny-warnings"), "{shell}");
    }
}

#[test]
#[cfg(unix)]
fn the_accept_command_that_a_finding_gives_can_be_pasted_into_a_shell() {
    let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nbase = 'free'"));
    let (name, art) = ("-it's $HOME [1]", padded(&solid(4, 20, RED), [2, 2, 2, 2]));
    assert!(run(studio.draw(name, &art), "check").stdout.contains("Run `tilekiln accept`"));
    assert_eq!(run(&studio, "accept --format json").json()["summary"]["guarded"], 1);

    let ran = run(studio.draw(name, &shifted(&art, 1, 0)), "accept --new --format json");
    let help = ran.json()["findings"][0]["help"].as_str().unwrap().to_owned();
    assert_eq!(ran.code, 1);
    let pasted =
        help.rsplit('`').nth(1).unwrap().replacen("tilekiln", env!("CARGO_BIN_EXE_tilekiln"), 1);
    let ran = crate::finish(
        std::process::Command::new("sh").args(["-c", &pasted]).current_dir(studio.path("")),
    );
    assert!(
        ran.code == 0 && ran.stdout.starts_with(&format!("approved the move of {name}\n")),
        "{}",
        ran.stderr
    );
    assert_eq!(run(&studio, "accept nothing").code, 2);
}

#[test]
fn accept_takes_a_file_by_its_path_from_the_current_folder() {
    let studio = Studio::new("");
    studio.draw("props/a", &solid(2, 2, RED)).draw("props/b", &solid(2, 2, BLUE));
    let ran = crate::finish(
        crate::command(&studio, "accept a.png --format json")
            .current_dir(studio.path("assets/props")),
    );
    assert_eq!(ran.json()["new"], serde_json::json!(["props/a"]));
}

#[test]
fn accept_counts_no_blank_cell_and_asks_for_a_commit_only_if_the_lock_has_changed() {
    let studio = Studio::new("[[assets]]\nmatch = 'sheet.png'\nslice = [4, 4]");
    studio.draw("a", &solid(2, 2, BLUE)).draw("sheet", &padded(&solid(4, 4, RED), [0, 0, 8, 0]));
    let first_line = || run(&studio, "accept").stdout.lines().next().unwrap().to_owned();
    assert!(
        first_line().ends_with(": 2 new, 0 renamed, 0 moved, 0 redrawn, 0 removed. Commit it.")
    );
    assert_eq!(first_line(), "config/tilekiln.lock is up to date.");
    std::fs::remove_file(studio.path("assets/sheet.png")).unwrap();
    studio.settings("");
    assert!(first_line().ends_with(" 1 removed. Commit it."));
}
