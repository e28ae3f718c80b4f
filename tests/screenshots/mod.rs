//! Screenshots, and suites that have a window.

mod native;

use std::process::Command;

use crate::support::{Run, Sandbox};

fn without_display(command: &mut Command) -> &mut Command {
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")
}

fn test(project: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    project.test_with(arguments, |command| _ = without_display(command).envs(variables.iter().copied()))
}

/// The size of a PNG file, and its first pixel.
fn look_at(path: impl AsRef<std::path::Path>) -> ((u32, u32), [u8; 3]) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let size = reader.info().size();
    (size, reader.next_row().unwrap().unwrap().data()[..3].try_into().unwrap())
}

/// The name and the path of each.
fn attachments<'a>(run: &'a Run, id: &str) -> Vec<(&'a str, &'a str)> {
    let all = run.result(id)["attachments"].as_array().into_iter().flatten();
    all.map(|each| (each["name"].as_str().unwrap(), each["path"].as_str().unwrap())).collect()
}

#[test]
fn a_headless_suite_is_told_of_the_annotation_and_can_compare_images() {
    const STORED: &str = "test/__snapshots__/headless/dot.png";
    let project = Sandbox::copy_of("testdata/screenshots");
    let run = test(&project, &["test/headless.gd"], &[("CI", "true")]);
    run.has("test_screenshot", "fail", "headless.gd:5 a screenshot needs a window").says("## @display windowed");
    run.has("test_drawn_frame", "fail", "headless.gd:9 a wait for a drawn frame needs a window");
    run.passed("test_forced_frame").has("test_image", "fail", "dot.png is missing, and CI creates none");
    assert_eq!(attachments(&run, "test_image")[0].0, "dot (actual)");
    let run = test(&project, &["--filter", "test_drawn_frame|test_image_of_the_window"], &[]);
    run.has("test_image_of_the_window", "fail", "needs a window");
    assert!(!project.exists("test/__snapshots__"));

    let image = "test/headless.gd::test_image";
    test(&project, &[image], &[]).exits(0).says("created the screenshot");
    assert!(project.exists("test/__snapshots__/.gdignore"));
    let run = test(&project, &[image, "--junit", "out.xml", "--html-report", "out.html"], &[("SHIFT", "2")]);
    run.has("test_image", "fail", "in 2 of 4×4 pixels, from (0, 0) to (2, 0)").says("dot.difference.png");
    assert_eq!(project.read("out.xml").matches("[[ATTACHMENT|").count(), 3);
    assert_eq!(project.read("out.html").matches(r#""data":"iVBOR"#).count(), 3);
    assert_eq!(look_at(project.root.join(STORED)).1, [255; 3]);

    project.write(STORED, "version https://git-lfs.github.com/spec/v1\n");
    test(&project, &[image], &[]).has("test_image", "fail", "git lfs pull");
    test(&project, &[image, "--update-snapshots"], &[("SHIFT", "2")]).exits(0);
    assert_eq!(look_at(project.root.join(STORED)).1, [0; 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_or_xvfb_the_run_says_what_to_install() {
    let project = Sandbox::copy_of("testdata/screenshots");
    let empty = tempfile::tempdir().unwrap();
    test(&project, &["test/window.gd"], &[("PATH", empty.path().to_str().unwrap())]).exits(2).says("install xvfb");
    let dead_display = format!("unix:{}", empty.path().join("display").display());
    let variables = [("DISPLAY", &*dead_display), ("XDG_RUNTIME_DIR", empty.path().to_str().unwrap())];
    test(&project, &["test/window.gd"], &variables).exits(2).says("Unset both");
}

#[test]
#[ignore = "needs Xvfb"]
fn frames_repeat_and_a_shift_of_two_pixels_fails() {
    let project = Sandbox::copy_of("testdata/screenshots");
    test(&project, &["test/window.gd", "--deny", "risky"], &[]).exits(0);
    let stored = |name: &str| look_at(project.root.join(format!("test/__snapshots__/window/{name}.png")));
    assert_eq!(stored("test_control_alone"), ((40, 20), [255, 165, 0]));
    assert_eq!(["window", "small", "image"].map(|name| stored(name).0), [(320, 240), (80, 60), (320, 240)]);
    let files = project.files();

    // In another order, so that nothing may carry over from test to test.
    let run = test(&project, &["test/window.gd", "--shuffle=3"], &[("SHIFT", "1")]);
    run.passed("test_control_alone").passed("test_masks").passed("test_time_and_chance").passed("test_small_window");
    run.has("test_whole_window", "fail", "window.gd:17 the screenshot differs").says("in 80 of 320×240 pixels");
    run.has("test_viewport_that_nothing_shows", "fail", "differs").has("test_image_as_a_snapshot", "fail", "differs");
    let names: Vec<_> = attachments(&run, "test_whole_window").into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        names,
        ["window (expected)", "window (actual)", "window (difference)", "test_whole_window (last frame)"]
    );
    assert_eq!(project.files(), files);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_failing_test_attaches_its_last_frame() {
    let project = Sandbox::copy_of("testdata/screenshots");
    let run = test(&project, &["test/red.gd", "--update-snapshots"], &[]);
    for (id, color) in [("test_at_once", [255, 0, 0]), ("test_by_an_error", [0, 255, 0]), ("test_endless", [0, 0, 255])]
    {
        assert_eq!(look_at(attachments(&run, id)[0].1), ((320, 240), color), "{id}");
    }
    assert_eq!(attachments(run.passed("test_first_with_the_name"), "test_first_with_the_name"), []);
    run.has("test_second_with_the_name", "fail", "test_first_with_the_name also uses it");
    run.has("test_without_await", "fail", "missing await");
    assert!(!project.exists("test/__snapshots__/red/forgotten.png"));
}

#[test]
#[ignore = "needs Xvfb"]
fn every_test_starts_at_the_same_point_of_time() {
    let project = Sandbox::copy_of("testdata/screenshots");
    project.write("project.godot", project.read("project.godot") + "[physics]\ncommon/physics_ticks_per_second=50\n");
    assert_eq!(test(&project, &["test/rhythm.gd"], &[]).exits(0).results().len(), 4);
}
