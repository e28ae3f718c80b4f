//! Where engines cannot be cloned they are reused, and no suite can tell.
//!
//! `REUSE_SEED` chooses another order.

use std::collections::BTreeSet;

use crate::support::{Run, Sandbox};

/// What the engine can put back, so that it is reused.
const PUT_BACK: [&str; 6] = [
    "Boot.number = 2; Boot.record.text = 'second'",
    "Boot.list.append(1); Boot.nested.inner.append(2); Boot.nested = {}; Shared.table.append(2)",
    "Shared.count += 1; Shared.instance = RefCounted.new()",
    "seed(7)",
    "Engine.time_scale = 2; Run.paused = true; Input.action_press('jump')",
    "var node = Node.new(); node.name = 'Left'; Run.root.add_child(node)",
];
const LEFT: [&str; 28] = [
    "Boot.guarded = 5",
    "Boot.settings.set_value('a', 'b', 1)",
    "Boot.set_meta('left', 1)",
    "Boot.add_to_group('left')",
    "Boot.add_child(Node.new())",
    "Boot.get_child(0).position.x = 1",
    "Boot.get_child(0).set_process(true)",
    "Boot.rang.connect(Boot.set.bind('number', 3))",
    "Boot.count_later()",
    "Boot.count_on_ring()",
    "Boot.create_tween().tween_interval(100)",
    "Boot.record = Boot.Record.new(); Boot.record.text = 'other'",
    "Shared.SHAPE.set_radius(4)",
    "Run.root.set_meta('held', load('res://' + 'other.tres')); Run.root.get_meta('held').radius = 4",
    "load('res://' + 'late.gd').count += 1",
    "Node.new()",
    "Run.root.size = Vector2i(70, 70)",
    "Engine.max_fps = 500",
    "Engine.set_meta('left', 1)",
    "ProjectSettings.set_setting('left/behind', 1)",
    "OS.set_environment('LEFT', '1')",
    "InputMap.add_action('left')",
    "InputMap.action_add_event('jump', InputEventKey.new())",
    "AudioServer.set_bus_volume_db(0, -3)",
    "TranslationServer.set_locale('fi')",
    "ThemeDB.get_default_theme().get_stylebox('panel', 'Panel').bg_color = Color.RED",
    "FileAccess.open('user://left', FileAccess.WRITE)",
    "FileAccess.open('res://left', FileAccess.WRITE)",
];

fn write_suite(project: &Sandbox, number: usize, action: &str) {
    let text = format!(
        "extends GdTest
func test_looks():\n\tprint('suite {number} ', OS.get_process_id(), ' ', await Observer.look(Engine.get_main_loop()))\n\tassert_true(true)
func test_acts():\n\tvar Run = Engine.get_main_loop()\n\t{action}\n\tassert_true(true)\n"
    );
    project.write(format!("test/suite_{number:03}.gd"), text);
}

fn run(project: &Sandbox, flags: &[&str]) -> Run {
    project.test(&[&["-j", "1", "--raw-log", "engines.log"], flags].concat())
}

/// The process and the state that a suite saw in the last run.
fn sight(project: &Sandbox, number: usize) -> (String, String) {
    let log = project.read("engines.log");
    let line = log.lines().rev().find_map(|line| line.strip_prefix(&format!("suite {number} "))).expect(&log);
    line.split_once(' ').map(|(process, state)| (process.into(), state.into())).unwrap()
}

#[test]
fn no_kind_of_state_reaches_the_next_suite() {
    let seed = std::env::var("REUSE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut actions = [&PUT_BACK[..], &LEFT[..]].concat();
    fastrand::Rng::with_seed(seed).shuffle(&mut actions);
    // A harmless suite follows each, so that reuse is never given up.
    let actions: Vec<&str> = actions.into_iter().flat_map(|action| [action, "pass"]).collect();
    let project = Sandbox::copy_of("testdata/snapshots/reuse");
    actions.iter().enumerate().for_each(|(number, action)| write_suite(&project, number, action));
    run(&project, &["test/suite_001.gd", "--no-snapshot"]).exits(0);
    let (_, fresh) = sight(&project, 1);
    let outcome = run(&project, &[]);
    outcome.exits(0);
    for (number, action) in actions.iter().enumerate().take(actions.len() - 1) {
        let ((process, _), (next_process, seen)) = (sight(&project, number), sight(&project, number + 1));
        assert_eq!(seen, fresh, "after `{action}`, with seed {seed}");
        if !LEFT.contains(action) {
            assert_eq!(process, next_process, "after `{action}`, with seed {seed}: {outcome}");
        }
    }
}

#[test]
fn a_failure_counts_only_in_a_fresh_engine_and_no_snapshot_reuses_none() {
    let project = Sandbox::copy_of("testdata/snapshots/reuse");
    let needs_fresh = "assert_false(ResourceLoader.has_cached('res://test/suite_%03d.gd' % 0))";
    for (number, action) in ["pass", needs_fresh, "fail('in any engine')", "pass"].into_iter().enumerate() {
        write_suite(&project, number, action);
    }
    let run = run(&project, &[]);
    let failed: Vec<_> = run.results().iter().filter(|result| result["status"] != "pass").collect();
    assert!(run.results().len() == 8 && failed.len() == 1 && failed[0]["suite"] == "res://test/suite_002.gd", "{run}");

    self::run(&project, &["--no-snapshot"]);
    assert_eq!((0..4).map(|number| sight(&project, number).0).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn an_object_whose_state_cannot_be_read_rules_reuse_out() {
    let project = Sandbox::copy_of("testdata/snapshots/reuse");
    project.write("boot.gd", project.read("boot.gd") + "\n\nvar paths := [AStar2D.new()]\n");
    (0..8).for_each(|number| write_suite(&project, number, "assert_eq(Boot.paths[0].get_point_count(), 0)"));
    let run = run(&project, &[]);
    assert!(run.to_string().contains("/root/Boot holds an object of AStar2D"), "{run}");
    assert_eq!((0..8).map(|number| sight(&project, number).0).collect::<BTreeSet<_>>().len(), 8);
}
