//! What a desktop or an ordinary autoload leaves open does not stop cloning.

use super::write_suites;
use crate::support::{Run, Sandbox, checkout};

/// A clone of the booted engine loads `shared.gd`, and the suites run in clones of that one.
const IN_A_CLONE: &str = "extends GdTest
const Shared = preload('res://shared.gd')
func test_it():
\tassert_ne(Boot.pid, OS.get_process_id(), 'not a clone')
\tassert_not_has([Boot.pid, OS.get_process_id()], Shared.loader, 'not a clone of a clone')
";

fn project_with_autoload(script: &str) -> Sandbox {
    let project = super::project_with_autoload(script);
    project.write("shared.gd", format!("static var loader := Boot.loader()\n# {}\n", "-".repeat(50_000)));
    project.write("boot.gd", project.read("boot.gd") + "func loader() -> int: return OS.get_process_id()\n");
    project
}

#[track_caller]
fn passes_with_both_kinds_of_copy(project: &Sandbox) {
    let before = project.files();
    for copy_on_write in ["true", "false"] {
        project.test_with(&["-j2"], |command| _ = command.env("GDEXTEST_COPY_ON_WRITE", copy_on_write)).exits(0);
        assert!(project.files() == before);
    }
}

#[test]
#[ignore = "needs dbus-run-session"]
fn a_desktop_session() {
    let project = project_with_autoload("var bus := OS.get_environment('DBUS_SESSION_BUS_ADDRESS')\n");
    let checks = "\tassert_string_starts_with(Boot.bus, 'unix:')\n\
                  \tassert_eq(OS.get_environment('DBUS_SYSTEM_BUS_ADDRESS'), Boot.bus)\n";
    write_suites(&project, 2, &[IN_A_CLONE, checks].concat());
    // The session's bus stands in for the system's too.
    let line = "DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS exec \"$0\"";
    let mut command = project.program("dbus-run-session");
    command.args(["sh", "-c", line, env!("CARGO_BIN_EXE_gdextest")]).env("XDG_RUNTIME_DIR", &project.root);
    Run::of(command.env("WAYLAND_DISPLAY", "wayland-none").env("XDG_SESSION_TYPE", "wayland")).exits(0);
}

#[test]
fn logs_that_an_autoload_keeps_open() {
    let project = project_with_autoload(
        "var logs := [FileAccess.open('user://game.log', FileAccess.WRITE), FileAccess.open('res://old.log', FileAccess.READ_WRITE)]
var reader := FileAccess.open('user://game.log', FileAccess.READ)
func _ready():
\tlogs[0].store_string('old ')
\tlogs[1].seek_end()
\tfor log in logs: log.store_string('boot ')
",
    );
    let checks = "\tvar expected := 'old boot %s' % get_script().resource_path
\tfor log in Boot.logs:
\t\tlog.store_string(get_script().resource_path)
\t\tlog.flush()
\t\tassert_eq(FileAccess.get_file_as_string(log.get_path()), expected)
\tassert_eq(Boot.reader.get_line(), expected)
";
    write_suites(project.write("old.log", "old "), 3, &[IN_A_CLONE, checks].concat());
    passes_with_both_kinds_of_copy(&project);
}

#[test]
#[ignore = "needs sqlite3 and sqlite3.h"]
fn databases_that_an_extension_keeps_open() {
    // Any thread may get the signal.
    let signal = |name: &str, answer: &str| {
        format!(
            "\tOS.execute('sh', ['-c', 'kill -{name} %d' % OS.get_process_id()])\n\
             \twhile not OS.has_environment('{answer}'): OS.delay_msec(1)\n"
        )
    };
    for folder in ["user://", "res://"] {
        let open =
            format!("func _ready():\n\tOS.set_environment('DATABASES', ProjectSettings.globalize_path('{folder}'))\n");
        let project = project_with_autoload(&(open + &signal("USR2", "OPENED")));
        project.copy(&checkout().join("testdata/snapshots/extension"), "");
        project.copy(&checkout().join("testdata/snapshots/database"), "");
        Run::of(project.program("cc").args(["-shared", "-fPIC", "probe.c", "-lsqlite3", "-o", "libprobe.so"])).exits(0);
        let checks = "\tassert_eq(OS.get_environment('ROWS'), '(database is locked) 2 '.repeat(2))\n";
        let is_locked = "\tvar output := []
\tOS.execute('sqlite3', [OS.get_environment('DATABASES') + '/wal.db', 'pragma journal_mode = delete'], output, true)
\tassert_string_contains(output[0], 'locked')\n";
        write_suites(&project, 3, &[IN_A_CLONE, is_locked, &signal("USR1", "ROWS"), checks].concat());
        passes_with_both_kinds_of_copy(&project);
    }
}

#[test]
fn each_suite_reaches_its_own_copy_of_a_server() {
    // Below the ports that the system hands out.
    let is_free = |port: &u16| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok();
    let port = std::iter::repeat_with(|| fastrand::u16(20_000..30_000)).find(is_free).unwrap();
    let project = project_with_autoload(&format!(
        "const PORT = {port}
var server := TCPServer.new()
func _ready(): assert(server.listen(PORT, '127.0.0.1') == OK)
func _process(_delta):
\tif server.is_connection_available(): server.take_connection().put_32(OS.get_process_id())
"
    ));
    let checks = "\tvar met := OS.get_environment('SANDBOX') + '/../met/'
\tDirAccess.make_dir_recursive_absolute(met + str(OS.get_process_id()))
\tawait wait_until(func(): return DirAccess.get_directories_at(met).size() >= 3, 30000)
\tvar client := StreamPeerTCP.new()
\tclient.connect_to_host('127.0.0.1', Boot.PORT)
\twhile client.get_status() == StreamPeerTCP.STATUS_CONNECTING: client.poll()
\tawait wait_until(func(): return client.get_available_bytes() >= 4, 30000)
\tassert_eq(client.get_32(), OS.get_process_id())
";
    write_suites(&project, 3, &[IN_A_CLONE, checks].concat());
    project.test(&["-j3"]).exits(0);
    let has_the_port = "\tassert_eq(Boot.server.get_local_port(), Boot.PORT)
\tBoot.server.stop()
\tassert_eq(Boot.server.listen(Boot.PORT, '127.0.0.1'), OK)
";
    write_suites(&project, 3, &[IN_A_CLONE, has_the_port].concat());
    project.test(&["-j1"]).exits(0);
}
