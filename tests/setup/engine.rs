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
    doctor().exits(2).says("godot and godot4 on PATH").says("bin/godot: Godot 3.6");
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

/// Serves release 4.50 until the tests end, and returns its URL.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn serve_release(entry: &str, alter_sum: bool) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(entry, zip::write::SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
    write!(zip, "#!/bin/sh\n{}\n", wrapper("4.50")).unwrap();
    let mut archive = zip.finish().unwrap().into_inner();
    let name = "Godot_v4.50-stable_linux.x86_64.zip";
    let sums = format!("00  {name}.sig\r\n{}  {name}\r\n", hex::encode(Sha512::digest(&archive)));
    archive.extend(alter_sum.then_some(0));
    let files = HashMap::from([(name, archive), ("SHA512-SUMS.txt", sums.into_bytes())]);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let file = path.strip_prefix("/4.50-stable/").and_then(|name| files.get(name));
            let (status, body) = file.map_or(("404 Not Found", &[][..]), |body| ("200 OK", body));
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
    let good = serve_release(BINARY, false);
    online(&["test"], &serve_release(BINARY, true)).exits(2).says("does not have its published SHA-512");
    online(&["install-godot"], &serve_release("../outside", false)).exits(2).says("cannot unpack");
    online(&["install-godot", "4.51"], &good).exits(2).says("4.51-stable/SHA512-SUMS.txt").says("404");
    online(&["test", "--offline"], &good).exits(2).says("gdextest install-godot");
    assert_eq!(std::fs::read_dir(sandbox.root.join(".home/cache/engines")).unwrap().count(), 1, "only the lock");

    online(&["test"], &good).exits(0).says("installed Godot 4.50");
    Run::of(&mut command(&sandbox, &["test"])).exits(0);
    let again = online(&["install-godot"], &format!("{good}/nothing"));
    assert!(again.exits(0).stdout.ends_with(&format!("/{BINARY}\n")), "{again}");
}
