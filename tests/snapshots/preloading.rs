//! What several suites share is compiled once, and no suite can tell.
//!
//! `PRELOADING_SEED` chooses other class graphs.

use std::collections::BTreeMap;

use super::project_with_autoload;
use crate::support::{Run, Sandbox};

const GRAPHS: usize = 4;
const CLASSES: usize = 7;
const SUITES: usize = 6;
/// `Boot.note` also remembers which process loaded what.
const LOG: &str = "var lines := []\nvar loaders := {}
func note(line):\n\tlines.append(line)\n\tloaders[OS.get_process_id()] = true\n\treturn lines.size()\n";

/// Makes a script worth sharing.
fn padding() -> String {
    format!("# {}\n", "-".repeat(50_000))
}

/// One of the ways in which a script can name the class `name`, most of which load it.
fn mention(random: &mut fastrand::Rng, name: &str, member: &str) -> String {
    match random.usize(..8) {
        0 | 1 => format!("var {member}: {name}\n"),
        2 => format!("func {member}(): return {name}.new()\n"),
        3 => format!("const {member} = preload('res://{name}.gd')\n"),
        4 => format!("const {member} = preload('res://{name}.tscn')\n"),
        5 => format!("func {member}(): return load('res://{name}.gd')\n"),
        6 => format!("func {member}({name} = 0): return {name}\n"),
        _ => format!("func {member}(): return {{{name} = 1}}.{name} # {name}\n"),
    }
}

/// What loading the class `name` does.
fn on_load(random: &mut fastrand::Rng, project: &Sandbox, name: &str) -> String {
    match random.usize(..12) {
        0 => format!("static func _static_init(): Boot.note('{name}')\n"),
        1 => format!("static var turn = _take_turn()\nstatic func _take_turn(): return Boot.note('{name}')\n"),
        2 => {
            let script = format!("extends Resource\nfunc _init(): Boot.note('{name}')\n");
            let resource = format!(
                "[gd_resource format=3]\n[ext_resource type=\"Script\" path=\"res://{name}_data.gd\" id=\"1\"]\n\
                 [resource]\nscript = ExtResource(\"1\")\n"
            );
            project.write(format!("{name}_data.gd"), script).write(format!("{name}.tres"), resource);
            format!("const DATA = preload('{name}.tres')\n")
        }
        3 if random.usize(..3) == 0 => "var broken: int = 'text'\n".into(),
        4 | 5 => "static var table := _make()\nstatic func _make() -> Array:\n\treturn range(3)\n".into(),
        _ => String::new(),
    }
}

fn write_graph(random: &mut fastrand::Rng, project: &Sandbox, graph: usize) {
    let name = |class: usize| format!("G{graph}C{class}");
    for class in 0..CLASSES {
        let own = name(class);
        let mut text = format!("class_name {own}\nextends Node\n{}{}", padding(), on_load(random, project, &own));
        for member in 0..random.usize(..3) {
            // Mostly forwards, so that a graph is not one big cycle.
            let first = if random.usize(..4) == 0 { 0 } else { class };
            let other = random.usize(first..CLASSES);
            let mention = mention(random, &name(other), &format!("m{member}"));
            // The engine cannot load every cycle that goes through a scene.
            if other > class || !mention.contains(".tscn") {
                text += &mention;
            }
        }
        let scene = format!(
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://{own}.gd\" id=\"1\"]\n\
             [node name=\"A\" type=\"Node\"]\nscript = ExtResource(\"1\")\n"
        );
        project.write(format!("{own}.gd"), text).write(format!("{own}.tscn"), scene);
    }
    for suite in 0..SUITES {
        let mut text = "extends GdTest\n".to_owned();
        for member in 0..random.usize(1..3) {
            let class = name(random.usize(..3));
            text += &mention(random, &class, &format!("m{member}"));
        }
        text += &format!(
            "func test_at_start(): fail(str(Boot.lines))
func test_after_loading():\n\tload('res://{}.gd')\n\tfail(str(Boot.lines))
func test_shared(): print('shared' if Boot.loaders.keys().any(func(id): return id != OS.get_process_id()) else ''); fail()\n",
            name(random.usize(..CLASSES))
        );
        project.write(format!("test/graph_{graph}_{suite}.gd"), text);
    }
}

/// The status of each result, and what the suite saw of the log.
fn observations(run: &Run) -> BTreeMap<String, String> {
    let observe = |result: &serde_json::Value| {
        let messages = result["failures"].as_array().unwrap().iter().map(|failure| failure["message"].to_string());
        let logs: String = messages.filter(|message| message.starts_with("\"[")).collect();
        (format!("{} {}", result["suite"], result["name"]), format!("{} {logs}", result["status"]))
    };
    run.results().iter().map(observe).collect()
}

#[test]
fn clones_load_what_fresh_engines_would_and_in_the_same_order() {
    let seed = std::env::var("PRELOADING_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (project, random) = (project_with_autoload(LOG), &mut fastrand::Rng::with_seed(seed));
    (0..GRAPHS).for_each(|graph| write_graph(random, &project, graph));
    let cloned = project.test(&[]);
    let (in_clones, in_fresh_engines) = (observations(&cloned), observations(&project.test(&["--no-snapshot"])));
    for (test, seen) in &in_fresh_engines {
        assert_eq!(in_clones.get(test), Some(seen), "{test} with seed {seed}");
    }
    assert_eq!(in_clones.len(), in_fresh_engines.len());
    assert!(cloned.results().iter().any(|result| result["output"].to_string().contains("shared")), "{cloned}");
}

#[test]
fn a_suite_that_looks_or_writes_first_finds_nothing_loaded() {
    let project = project_with_autoload("");
    let shared = "class_name Shared\nstatic var number := 1\nstatic var dice := RandomNumberGenerator.new()\n";
    project.write("shared.gd", format!("{shared}{}", padding()));
    project.write("broken.gd", format!("class_name Broken\nvar a: int = ''\n{}", padding()));
    for number in 0..2 {
        project.write(
            format!("test/user_{number}.gd"),
            "extends GdTest\nfunc test_rolls(): fail(str(Shared.dice.randi()))",
        );
        project.write(format!("test/victim_{number}.gd"), "extends GdTest\nvar a: Broken\nfunc test_a(): Broken.new()");
    }
    let finds = "func test_finds(): assert_true(ResourceLoader.has_cached('res://sh' + 'ared.gd'))";
    let looks = "func test_looks(): assert_false(ResourceLoader.has_cached('res://shared.gd'))";
    let writes = "func test_writes():
\tFileAccess.open('res://shared.gd', FileAccess.WRITE).store_string('static var number := 2')
\tassert_eq(load('res://shared.gd').number, 2)";
    for (name, test) in [("finds", finds), ("looks", looks), ("writes", writes)] {
        project.write(format!("test/{name}.gd"), format!("extends GdTest\n{test}\n"));
    }
    let run = project.test(&[]);
    run.passed("test_looks").passed("test_writes");
    let roll =
        |suite: &str| run.result(&format!("res://test/{suite}.gd::test_rolls"))["failures"][0]["message"].clone();
    assert_ne!(roll("user_0"), roll("user_1"));
    let of_victims = |run: &Run| Vec::from_iter(run.outcomes().into_iter().filter(|it| it.contains("victim")));
    run.has("res://test/victim_0.gd::test_a", "fail", "").has("res://test/victim_1.gd::test_a", "fail", "");
    assert_eq!(of_victims(&run), of_victims(&project.test(&["--no-snapshot", "--filter=victim"])));
    project.test(&["test/finds.gd", "test/user_0.gd", "test/user_1.gd"]).passed("test_finds");
    project.test(&["test/finds.gd"]).has("test_finds", "fail", "");
}

#[test]
fn lines_that_run_on_load_are_counted_for_each_suite_that_loads_them() {
    let project = project_with_autoload("");
    for name in ["Named", "Later"] {
        let text = format!("class_name {name}\nstatic var table = _make()\nstatic func _make():\n\treturn 1\n");
        project.write(format!("{name}.gd"), text + &padding());
    }
    super::write_suites(
        &project,
        2,
        "extends GdTest\nvar a: Named\nfunc never(): load('res://Later.gd')\nfunc test_a(): pass",
    );
    project.write("test/other.gd", "extends GdTest\nfunc test_b(): pass");
    let lcov = |flags: &[&str]| {
        project.test(&[&["--coverage"], flags].concat()).exits(0);
        project.read("coverage/lcov.info")
    };
    let cloned = lcov(&[]);
    assert!(cloned.contains("DA:4,2") && cloned.contains("DA:4,0"), "{cloned}");
    assert_eq!(cloned, lcov(&["--no-snapshot"]));
}
