//! The engines here are scripts that start the real one. Downloads come from a server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::process::Command;

use sha2::{Digest, Sha512};

use super::{project_with_suite, write_script};
use crate::support::{Run, Sandbox, godot};

/// Claims `version`, notes in `probes` that it was asked, and otherwise is the real engine.
fn wrapper(version: &str) -> String {
    let real = godot().into_os_string().into_string().unwrap();
    format!(
        r#"[ "$1" = --version ] || exec '{real}' "$@"
echo {version} >> "$HOME/probes"; echo {version}.stable.official.abc"#
    )
}

/// A project on a machine whose only engines are the test's.
fn machine() -> Sandbox {
    let sandbox = project_with_suite();
    // Above any engine that this machine may have in a system directory.
    sandbox.write(".gdextest.toml", "[gdextest]\nminimum_required_godot_version = '4.50'").write(".home/probes", "");
    sandbox
}

fn command(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(arguments);
    for name in ["GODOT", "GODOT_EXE", "GODOT_BIN", "GODOT4_BIN"] {
        command.env_remove(name);
    }
    let home = sandbox.root.join(".home");
    command
        .env("PATH", format!("{}/bin:/usr/bin:/bin", home.display()))
        .env("HOME", &home)
        .env("NO_PROXY", "127.0.0.1");
    command.env("GDEXTEST_CACHE_DIR", home.join("cache")).env("GDEXTEST_OFFLINE", "1");
    command
}

#[test]
fn the_search_takes_the_engine_nearest_to_the_project_and_asks_it_once() {
    let sandbox = machine();
    let doctor = || Run::of(&mut command(&sandbox, &["doctor"]));
    write_script(&sandbox, ".home/bin/godot", &wrapper("3.6"));
    doctor().exits(2).says("godot, godot4, godot-mono on PATH").says("bin/godot: Godot 3.6");
    doctor().says("set GODOT to its path").says("A run installs Godot 4.50");
    Run::of(&mut command(&sandbox, &["test"])).exits(2).says("no Godot 4.50 or later was found");

    write_script(&sandbox, ".home/Downloads/Godot_v4.51", &wrapper("4.51"));
    write_script(&sandbox, "Godot_v4.53", &wrapper("4.53.1"));
    sandbox.write("Godot_v4.54.zip", "");
    doctor().exits(0).says("(4.53.1.stable");
    write_script(&sandbox, ".home/bin/godot4", &wrapper("4.55"));
    doctor().exits(0).says("(4.55.stable");
    sandbox.write("project.godot", "[application]\nconfig/features=PackedStringArray(\"4.52\", \"Mobile\")");
    doctor().exits(0).says("project.godot is for Godot 4.52, but the nearest engine is 4.53.1");
    Run::of(command(&sandbox, &["doctor"]).env("GDEXTEST_GODOT_VERSION", "4.51")).exits(0).says("(4.51.stable");

    assert_eq!(sandbox.read(".home/probes").lines().count(), 4);
    write_script(&sandbox, "Godot_v4.53", &wrapper("4.52.10"));
    doctor().exits(0).says("(4.52.10.stable");
}

#[test]
fn a_flatpak_is_passed_over_and_never_started() {
    let sandbox = machine();
    write_script(&sandbox, ".home/bin/flatpak", "touch \"$HOME/started\"");
    write_script(&sandbox, ".home/bin/godot", "exec flatpak run org.godotengine.Godot \"$@\"");
    write_script(&sandbox, "Godot_v4.50", &wrapper("4.50"));
    Run::of(&mut command(&sandbox, &["doctor"])).exits(0).says("(4.50.stable");
    Run::of(&mut command(&sandbox, &["test", "--godot", "godot"])).exits(2).says("starts a Flatpak");
    assert!(!sandbox.exists(".home/started"));
}

/// The engine only claims to have .NET, and `dotnet` copies the C# file to where its assembly would be.
#[test]
fn a_csharp_project_gets_the_dotnet_engine_and_a_fresh_assembly() {
    let sandbox = machine();
    let run = |arguments: &[&str]| Run::of(&mut command(&sandbox, arguments));
    let dotnet_engine = ".home/Downloads/Godot_v4.50-stable_mono_linux_x86_64/Godot_v4.50-stable_mono_linux.x86_64";
    write_script(&sandbox, ".home/bin/godot", &wrapper("4.50"));
    sandbox.write("project.godot", "[application]\nconfig/features=PackedStringArray(\"4.50\", \"C#\")");
    run(&["doctor"]).says("the project has C# code");
    write_script(&sandbox, dotnet_engine, &wrapper("4.50").replace("official", "mono.official"));
    run(&["doctor"]).exits(0).says("(4.50.stable.mono");

    let build = r#"while [ "$1" != --output ]; do shift; done; mkdir -p "$2"; cp Game.cs "$2/Game.dll""#;
    write_script(&sandbox, ".home/bin/dotnet", build);
    let check = "assert_eq(FileAccess.get_file_as_string('res://.godot/mono/temp/bin/Debug/Game.dll'), 'right')";
    sandbox.write("Game.csproj", "").write("test/a.gd", format!("extends GdTest\nfunc test_it():\n\t{check}\n"));
    run(&["test"]).exits(2).says("Game.csproj does not build");
    for (source, code) in [("right", 0), ("wrong", 1)] {
        sandbox.write("Game.cs", source);
        run(&["test"]).exits(code);
    }
}

#[test]
fn a_named_engine_must_work_and_the_strongest_name_wins() {
    let sandbox = machine();
    for (name, version) in [(".home/bin/godot", "4.50"), ("a", "4.51"), ("b", "4.52"), ("c", "4.53"), ("old", "4.4.1")]
    {
        write_script(&sandbox, name, &wrapper(version));
    }
    let doctor = |arguments: &[&str], variables: &[(&str, &str)]| {
        Run::of(
            command(&sandbox, &["doctor"])
                .args(arguments)
                .envs(variables.iter().copied())
                .current_dir(sandbox.root.join("test")),
        )
    };
    for name in ["GODOT", "GODOT_EXE", "GODOT_BIN", "GODOT4_BIN"] {
        doctor(&[], &[(name, "../a")]).exits(0).says("(4.51.");
        doctor(&[], &[(name, "missing")]).exits(2).says(&format!("{name} names no working engine"));
    }
    doctor(&["--godot", "true"], &[]).exits(2).says("printed no Godot version");
    doctor(&[], &[("GODOT", "../a"), ("GDEXTEST_GODOT_VERSION", "4.52")]).exits(2).says("`godot_version` is 4.52");

    sandbox.write(".gdextest.toml", "[gdextest]\ngodot = 'b'\nminimum_required_godot_version = '4.1'");
    doctor(&[], &[("GODOT", "../a")]).exits(0).says("(4.52.");
    doctor(&[], &[("GODOT_EXE", "../a")]).exits(0).says("(4.51.");
    doctor(&["--godot-exe", "../c"], &[("GODOT_EXE", "../a")]).exits(0).says("(4.53.");
    doctor(&["--godot", "../old"], &[]).exits(2).says("4.5 or later is needed");
}

/// Serves a release until the tests end, and returns its URL. Like a busy server, it refuses the first download.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn serve_release(version: &str, entry: &str, alter_sum: bool) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(entry, zip::write::SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    write!(zip, "#!/bin/sh\n{}\n", wrapper(version)).unwrap();
    let mut archive = zip.finish().unwrap().into_inner();
    let (name, folder) = (format!("Godot_v{version}-stable_linux.x86_64.zip"), format!("/{version}-stable/"));
    let sums = format!("00  {name}.sig\r\n{}  {name}\r\n", hex::encode(Sha512::digest(&archive)));
    archive.extend(alter_sum.then_some(0));
    let files = HashMap::from([(name, archive), ("SHA512-SUMS.txt".into(), sums.into_bytes())]);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut is_busy = true;
        for mut stream in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let file = path.strip_prefix(&folder).and_then(|name| files.get(name));
            let (status, body) = match file {
                Some(_) if path.ends_with(".zip") && std::mem::take(&mut is_busy) => ("503 Busy", &b"later"[..]),
                Some(body) => ("200 OK", &body[..]),
                None => ("404 Not Found", &[][..]),
            };
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
            stream.write_all(body).unwrap();
        }
    });
    url
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_missing_engine_is_installed_once_and_only_with_its_published_checksum() {
    const BINARY: &str = "Godot_v4.50-stable_linux.x86_64";
    let sandbox = machine();
    let online = |arguments: &[&str], source: &str| {
        Run::of(command(&sandbox, arguments).env("GDEXTEST_OFFLINE", "0").env("GDEXTEST_GODOT_SOURCE", source))
    };
    let good = serve_release("4.50", BINARY, false);
    online(&["test"], &serve_release("4.50", BINARY, true)).exits(2).says("does not have its published SHA-512");
    online(&["install-godot"], &serve_release("4.50", "../outside", false)).exits(2).says("cannot unpack");
    online(&["install-godot", "4.51"], &good).exits(2).says("4.51-stable/SHA512-SUMS.txt").says("404");
    online(&["test", "--offline"], &good).exits(2).says("gdextest install-godot");
    assert_eq!(std::fs::read_dir(sandbox.root.join(".home/cache/engines")).unwrap().count(), 1, "only the lock");

    online(&["test"], &good).exits(0).says("installed Godot 4.50");
    Run::of(&mut command(&sandbox, &["test"])).exits(0);
    let again = online(&["install-godot"], &format!("{good}/nothing"));
    assert!(again.exits(0).stdout.ends_with(&format!("/{BINARY}\n")), "{again}");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_version_without_a_patch_number_installs_the_newest_patch() {
    let (sandbox, source) = (machine(), serve_release("4.50.2", "Godot_v4.50.2-stable_linux.x86_64", false));
    let install = |version: &str| {
        Run::of(command(&sandbox, &["install-godot", version, "--source", &source]).env("GDEXTEST_OFFLINE", "0"))
    };
    install("4.50.0").exits(2).says("4.50-stable/SHA512-SUMS.txt");
    install("4.50").exits(0).says("installed Godot 4.50.2");
}
