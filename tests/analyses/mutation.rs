use crate::support::{Run, Sandbox};

const RULES: &str = "class_name Rules
const BONUS := 2 + 3
static func is_adult(age: int) -> bool:
	return age >= 18
static func total(price: int) -> int:
	return price * 2 + BONUS
static func greet(name: String) -> String:
	return \"Hi \" + name
static func count_to(limit: int) -> int:
	var count := 0
	while count != limit:
		count = count + 1
	return count
static func unused() -> bool:
	return true
";

/// The line, old token and fate of each mutant, in source order.
fn fates(run: &Run) -> Vec<String> {
    let pattern = regex::Regex::new(r"mutant (\d+)/\d+, line (\d+), `(.+)` to `.+`: (.+)").unwrap();
    let mut found: Vec<_> = pattern.captures_iter(&run.stderr).map(|captures| captures.extract::<4>().1).collect();
    found.sort_by_key(|[number, ..]| number.parse::<u32>().unwrap());
    found.iter().map(|[_, rest @ ..]| rest.join(" ")).collect()
}

#[test]
fn each_mutant_meets_the_tests_that_reach_it() {
    let project = Sandbox::godot_project();
    project.write("rules.gd", RULES.replace('\n', "\r\n")).write(
        "test/rules.gd",
        "extends GdTest
func test_adult():
	assert(Rules.is_adult(30))
func test_total():
	assert_eq(Rules.total(10), 25)
func test_greet():
	assert_eq(Rules.greet(\"you\"), \"Hi you\")
func test_count():
	assert_eq(Rules.count_to(3), 3)
func test_unrelated():
	FileAccess.open(OS.get_environment(\"SANDBOX\") + \"/../log/%d\" % randi(), FileAccess.WRITE)
",
    );
    std::fs::create_dir(project.root.join("../log")).unwrap();
    let before = project.files();
    let run = project.test(&["--mutate", "rules.gd"]);
    run.exits(1).says("5/7 mutants killed, a score of 71.4%; 1 more did not compile");
    run.says("  rules.gd:4\n  │ the mutant survived\n  │ - return age >= 18\n  │ + return age > 18");
    let expected = [
        "2 + KILLED by test_total",
        "4 >= survived",
        "6 * KILLED by test_total",
        "6 + KILLED by test_total",
        "8 + does not compile",
        "11 != KILLED by test_count",
        "12 + KILLED by test_count",
        "15 true survived: no test runs this line",
    ];
    assert_eq!(fates(&run), expected, "{run}");
    let unrelated_runs = project.root.join("../log").read_dir().unwrap().count();
    assert_eq!((project.files(), unrelated_runs), (before, 2), "only the baseline and the constant's control run it");
}

#[test]
fn autoloads_and_tests_that_need_their_neighbours_are_judged_fairly() {
    let project = Sandbox::godot_project();
    project
        .write("project.godot", "config_version=5\n[autoload]\nBank=\"*res://bank.gd\"\n")
        .write(
            "bank.gd",
            "extends Node
var gold := 0
func _ready():
	gold = 4 * 5
func can_pay(price):
	return gold >= price
func is_rich():
	return gold > 1000
var title := \"The \" + \"Bank\"
",
        )
        .write(
            "test/bank.gd",
            "extends GdTest
static var ready_to_go := false
func test_prepares():
	ready_to_go = true
func test_pays():
	assert_true(Bank.can_pay(20))
func test_needs_its_neighbour():
	assert_true(ready_to_go and not Bank.is_rich())
",
        );
    for flags in [&[][..], &["--no-snapshot", "-j", "1"]] {
        let run = project.test(&[&["--mutate", "res://bank.gd"], flags].concat());
        assert_eq!(
            fates(run.exits(1)),
            ["4 * KILLED by test_pays", "6 >= KILLED by test_pays", "8 > survived", "9 + does not compile"],
            "{run}"
        );
    }
}

#[test]
fn mutants_need_a_script_and_a_green_baseline() {
    let project = Sandbox::godot_project();
    let suite = |expected: u32| {
        format!("extends GdTest\nfunc test_it():\n\tassert_eq(preload(\"../sum.gd\").of(2, 3), {expected})\n")
    };
    project.write("sum.gd", "static func of(a, b):\n\treturn a + b\n").write("test/a.gd", suite(5));
    project.test(&["--mutate", "sum.gd"]).exits(0).says("1/1 mutants killed, a score of 100.0%");
    project.test(&["--mutate", "nothing.gd"]).exits(2).says("there is no file nothing.gd");
    project.test(&["--mutate", "project.godot"]).exits(2).says("takes a .gd file");

    project.write("test/a.gd", suite(6));
    let run = project.test(&["--mutate", "sum.gd"]);
    assert!(fates(run.exits(1).says("no mutant was tried")).is_empty());
}
