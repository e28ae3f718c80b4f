//! A generated game, whose classes name each other, so that every suite reaches all of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use super::gdscript::NEW_TEST;
use super::timing::{self, FEW};
use super::workload::Workload;
use super::{Bench, Target};

const CLASSES: usize = 300;
/// With the head of a class, 180 lines.
const METHODS: usize = 13;
const SCENES: usize = 30;
const SUITES: usize = 100;
const TESTS: usize = 20;
/// A larger game is several of these. Godot runs out of stack if thousands of classes all lead to each other.
const CLASSES_OF_A_REGION: usize = 300;

/// What the suites are written for.
struct Framework {
    base: &'static str,
    /// The start of a check that a condition holds.
    check: &'static str,
}

const OWN: Framework = Framework { base: "GdTest", check: "assert_true" };

struct Peer {
    name: &'static str,
    framework: Framework,
    variable: &'static str,
    folder: &'static str,
    arguments: &'static str,
}

const GUT: Peer = Peer {
    name: "GUT",
    framework: Framework { base: "GutTest", check: "assert_true" },
    variable: "GUT_ADDON",
    folder: "addons/gut",
    arguments: "-s addons/gut/gut_cmdln.gd -gdir=res://test -gexit",
};

const GDUNIT4: Peer = Peer {
    name: "gdUnit4",
    framework: Framework { base: "GdUnitTestSuite", check: "assert_bool(true).is_equal" },
    variable: "GDUNIT4_ADDON",
    folder: "addons/gdUnit4",
    arguments: "-s addons/gdUnit4/bin/GdUnitCmdTool.gd --ignoreHeadlessMode -a test",
};

pub fn runs(bench: &mut Bench) -> Result<()> {
    let gut = beside(bench, &GUT, FEW)?;
    let of_gut = |factor: f64| gut.map_or(Target::None, |it| Target::Derived(factor * it, format!("{factor} of GUT")));

    let game = generate(bench, &OWN, 1)?;
    let isolated = game.time(bench, FEW, "")?;
    bench.row("The game: 300 classes, 100 suites of 20 tests", isolated, of_gut(0.7));
    let shared = game.time(bench, FEW, "--isolation none -j 1")?;
    bench.row("The same with `--isolation none -j 1`", shared, Target::None);
    bench.row("The game, beside that", isolated, Target::Derived(1.25 * shared, "1.25 of it".into()));

    bench.row("`gdextest check` on the game", game.time(bench, FEW, "check")?, Target::Seconds(3.0));

    let watch = timing::save_to_verdict(&mut game.gdextest(bench, ""), || game.edit("test/test_unit_0.gd", NEW_TEST))?;
    bench.row("One suite of the game edited, `--watch`", watch, Target::Seconds(0.15));

    // An engine that holds a socket cannot be cloned.
    game.write("autoload/save.gd", &game.repeat("game/save_on_server.gd", 0..1)?)?;
    bench.row("The game, where cloning is impossible", game.time(bench, 1, "")?, of_gut(2.0));

    let target = Target::Derived(12.0 * isolated, "12 times the game".into());
    bench.row("Ten times the game", generate(bench, &OWN, 10)?.time(bench, 1, "")?, target);
    Ok(())
}

/// A group of its own, because gdUnit4 takes over a minute.
pub fn beside_gdunit4(bench: &mut Bench) -> Result<()> {
    beside(bench, &GDUNIT4, 1).map(drop)
}

/// Times the game's suites as written for `peer`: under it, and under gdextest. Gives the first.
fn beside(bench: &mut Bench, peer: &Peer, runs: usize) -> Result<Option<f64>> {
    let Some(addon) = std::env::var_os(peer.variable).map(PathBuf::from) else {
        eprintln!("xtask: not run without {}: {}", peer.variable, peer.name);
        return Ok(None);
    };
    let game = generate(bench, &peer.framework, 1)?;
    copy_folder(&addon, &game.root.join(peer.folder))?;
    let godot = bench.tools.shell.var("GODOT")?;
    let engine = |arguments: &str| {
        let arguments = arguments.split(' ');
        game.engine(cmd!(bench.tools.shell, "{godot} --headless {arguments...}"))
    };
    timing::time(&mut engine("--import"), 0)?;
    let seconds = timing::warm_median(runs, || timing::time(&mut engine(peer.arguments), 0))?;
    bench.row(&format!("The game under {}, with no isolation", peer.name), seconds, Target::None);
    bench.row("Those suites under gdextest, unedited", game.time(bench, runs, "")?, Target::None);
    Ok(Some(seconds))
}

fn generate(bench: &Bench, framework: &Framework, scale: usize) -> Result<Workload> {
    let game = Workload::empty(bench)?;
    let template = |name: &str, number: usize| game.repeat(&format!("game/{name}"), number..number + 1);
    for file in ["project.godot", "autoload/events.gd", "autoload/save.gd", "scenes/badge.gd"] {
        game.write(file, &template(file.rsplit('/').next().unwrap_or(file), 0)?)?;
    }
    for scene in 0..SCENES * scale {
        game.write(&format!("scenes/badge_{scene}.tscn"), &template("badge.tscn", scene)?)?;
    }
    let methods = game.repeat("game/method.gd", 0..METHODS)?;
    let mut random = fastrand::Rng::with_seed(1);
    for class in 0..CLASSES * scale {
        let first = class - class % CLASSES_OF_A_REGION;
        let head = template("class.gd", class)?
            .replace("SCENE", &(class * SCENES / CLASSES).to_string())
            .replace("LEADER", &(first + (class - first) / 2).to_string())
            .replace("FOLLOWER", &(first + (class + 1) % CLASSES_OF_A_REGION).to_string())
            .replace("RIVAL", &(first + random.usize(..CLASSES_OF_A_REGION)).to_string());
        game.write(&format!("units/unit_{class}.gd"), &(head + &methods))?;
    }
    let tests = game.repeat("game/test.gd", 0..TESTS)?.replace("CHECK", framework.check);
    for suite in 0..SUITES * scale {
        let tests = tests.replace("MAKE", &format!("Unit{}.spawn()", suite * CLASSES / SUITES));
        game.write(&format!("test/test_unit_{suite}.gd"), &format!("extends {}\n{tests}", framework.base))?;
    }
    Ok(game)
}

fn copy_folder(source: &Path, copy: &Path) -> Result<()> {
    for entry in ignore::WalkBuilder::new(source).standard_filters(false).build() {
        let path = entry?.into_path();
        let place = copy.join(path.strip_prefix(source)?);
        if path.is_dir() { std::fs::create_dir_all(place)? } else { std::fs::copy(path, place).map(drop)? }
    }
    Ok(())
}
