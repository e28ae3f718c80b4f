use crate::support::Sandbox;

/// Each is a statement in a function of a node.
const STATEMENTS: [&str; 10] = [
    "[1, 2].map(func(x): if x > 1: seen.append(x))",
    "[1].map(func(x): for i in x: while seen.size() < 2: seen.append(i))",
    "match 1:\n\t\t1: if seen: pass\n\t\tpass",
    "match {1: [2]}:\n\t\t{1: [var x, ..], ..} when x > 1: seen.append(x)",
    "var remote = func(master, export = 1): return master + export",
    "seen.append(func(): return [$%\"A\", $/root/%B/\"c\", %class/in])",
    "@warning_ignore(\"integer_division\") seen.append(3 / 2)",
    "seen.append({\"a\" = 1., b = .5e+1, 'c' = r'\\''}.a)",
    "seen.append(1 + \\\n\t\t# why\n\n\t\t2);",
    "seen.append(func():\n\t\tif seen:\n\t\t\treturn 1\n\t\telse: return 2)",
];

const HEAD: &str = "@tool extends Node\n@abstract class Base:\n\t@abstract func go() -> int;\n\
    class State:\n\t@warning_ignore(\"unused_signal\") signal left\nvar seen := []\n";

#[test]
fn a_missing_await_is_noticed_and_lines_are_counted_beside_any_statement() {
    let project = Sandbox::godot_project();
    let (mut helper, mut game) = (HEAD.to_owned(), HEAD.to_owned());
    let mut suite = "extends GdTest\nvar helper = load(\"res://test/a_support.gd\").new()\n\
        func after_all():\n\thelper.free()\n"
        .to_owned();
    for (index, statement) in STATEMENTS.iter().enumerate() {
        game += &format!("func f{index}():\n\t{statement}\n\treturn {index}\n");
        helper += &format!("func f{index}():\n\t{statement}\n\tawait Engine.get_main_loop().process_frame\n");
        helper += "\tGdt.assert_true(true)\n";
        suite += &format!(
            "func test_{index}():\n\tvar game = autofree(load(\"res://game.gd\").new())\n\
             \tassert_eq(game.f{index}(), {index})\n\tawait helper.f{index}()\n\
             func test_forgets_{index}():\n\tassert_true(true)\n\thelper.f{index}()\n"
        );
    }
    project.write("game.gd", &game).write("test/a_support.gd", helper).write("test/a.gd", suite);
    let run = project.test(&["--coverage"]);
    run.exits(1);
    assert!(!run.to_string().contains("cannot parse"), "{run}");
    let lcov = project.read("coverage/lcov.info");
    for index in 0..STATEMENTS.len() {
        run.passed(&format!("test_{index}")).has(&format!("test_forgets_{index}"), "fail", "missing await");
        let line = game.lines().position(|line| line == format!("\treturn {index}")).unwrap() + 1;
        assert!(lcov.contains(&format!("DA:{line},1\n")), "{line} in {lcov}");
    }
}

#[test]
fn an_operator_in_a_one_line_lambda_is_mutated() {
    let project = Sandbox::godot_project();
    project
        .write(
            "pick.gd",
            "static func big(all):\n\tvar out := []\n\tall.map(func(n): if n > 1: out.append(n))\n\treturn out\n",
        )
        .write(
            "test/a.gd",
            "extends GdTest\nfunc test_big():\n\tassert_eq(load(\"res://pick.gd\").big([0, 2]), [2])\n",
        );
    project.run(&["--mutate", "pick.gd"]).exits(1).says("if n >= 1");
}
