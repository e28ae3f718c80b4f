//! `--bench` for C++, and the comparison with an earlier run.

use crate::support::Sandbox;

const BENCHMARKS: &str = r#"
    #include <gdextest/assert.h>
    #include <gdextest/parameters.h>
    extern "C" int is_optimised();
    GDEX_TEST(sums, plain) { GDEX_EXPECT_FALSE(is_optimised()); }
    GDEX_BENCH_P(sums, loop, {100}) {
        GDEX_EXPECT(is_optimised());
        ctx.measure("up", [&] { int sum = 0; for (int i = 0; i < param; ++i) { gdextest::keep(sum += i); } return sum; });
    }
    GDEX_BENCH(idle, forgets_to_measure) {}
"#;

#[test]
fn benchmarks_are_optimised_reported_and_compared() {
    let project = Sandbox::new();
    project.write("SConstruct", "Environment(CCFLAGS=['-O0']).SharedLibrary('sums', 'src/level.c')\n");
    project.write("src/level.c", "int is_optimised(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#endif\nreturn 0;\n}\n");
    project.write("bench/sums.cpp", BENCHMARKS);
    assert_eq!(project.test(&[]).exits(0).passed("sums.plain").results().len(), 1);

    let run = project.test(&["--bench"]);
    run.exits(1).passed("sums.loop[100]").has("forgets_to_measure", "fail", "measured nothing").says("up: mean ");
    assert_eq!(run.results().len(), 2, "{run}");
    let timings = &run.result("sums.loop[100]")["timings"][0];
    assert!(timings["median_ms"].as_f64().unwrap() > 0.0 && timings["iterations"].as_u64().unwrap() >= 5, "{timings}");

    // Earlier figures so far off that no machine's speed decides the outcome.
    let compare = |median_ms: f64, label: &str| {
        let mut earlier = run.json.clone();
        let results = earlier["results"].as_array_mut().unwrap();
        let timings = results.iter_mut().find_map(|result| result.get_mut("timings")).unwrap();
        (timings[0]["median_ms"], timings[0]["label"]) = (median_ms.into(), label.into());
        project.write("before.json", earlier.to_string());
        project.test(&["--bench", "sums", "--compare", "before.json", "--max-slowdown", "10"])
    };
    let faster = compare(1e9, "up");
    faster.exits(0).says("sums.loop[100] (up): 1000000000").says("(-100.0%)");
    assert_eq!(faster.result("sums.loop[100]")["timings"][0]["earlier"]["median_ms"], 1e9);
    compare(1e-12, "up").exits(1).has("gdextest.slowdown", "fail", "sums.loop[100] (up)");
    compare(1e9, "down").exits(1).has("gdextest.slowdown", "fail", "checked nothing");

    project.run(&["--bench", "--compare", "before.json", "--json", "./before.json"]).exits(2).says("another file");
    assert!(project.exists("before.json"));
    project.run(&["archive", "--output", "tests.tar.gz"]).exits(0);
    project.run(&["--bench", "--archive", "tests.tar.gz"]).exits(2).says("not optimised");
}
