//! Imported assets and other people's extensions.

#[cfg(target_os = "linux")]
mod extensions;
mod failures;
mod staleness;

use crate::support::{Run, Sandbox, godot};

pub fn image(width: u32) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"4\"/>")
}

pub fn imports(run: &Run) -> bool {
    run.stderr.contains("importing")
}

/// Does what opening the project in the editor does.
pub fn import_in_editor(project: &Sandbox) {
    let home = tempfile::tempdir().unwrap();
    let mut editor = project.program(godot());
    editor.args(["--headless", "--import", "--lsp-port", "0", "--dap-port", "0"]);
    editor.envs(crate::support::private_home(home.path()));
    Run::of(&mut editor).exits(0);
}

fn expect(project: &Sandbox, check: &str) {
    project.write("test/a.gd", format!("extends GdTest\nfunc test_it():\n\t{check}\n"));
}
