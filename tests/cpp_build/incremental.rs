//! Whatever happens between two builds, the second gives what a clean build gives.

use std::fs::File;
use std::path::PathBuf;
use std::process::Stdio;

use super::{answer_project, answer_source, answers};
use crate::support::{Run, Sandbox};

const SEED: u64 = 7;
const EDITS: usize = 13;
const SCONSTRUCT: &str = "env = Environment(CPPPATH=['first', 'second'], CPPDEFINES={'SCRIPT': 10})\n\
                          env.SharedLibrary('bin/parts', Glob('src/*.c'))\n";

fn project() -> Sandbox {
    let project = Sandbox::new();
    project.write("SConstruct", SCONSTRUCT).write("second/value.h", "#define VALUE 10\n").write("first/unused.h", "");
    // A suite without the headers keeps each clean build short.
    project.write("tests/suite.cpp", "// GDEX_TEST\n");
    project.write("src/part0.c", part(0, 10)).write("src/part1.c", part(1, 10));
    project.write(".gdextest.toml", "[gdextest.build]\ndefines = ['FLAG=10']\n");
    project
}

fn part(name: u32, number: u32) -> String {
    let optional = "#if __has_include(\"extra.h\")\n#include \"extra.h\"\n#else\n#define EXTRA 0\n#endif";
    format!("#include \"value.h\"\n{optional}\nint part{name}[] = {{{number}, VALUE, EXTRA, FLAG, SCRIPT}};\n")
}

fn library(project: &Sandbox) -> Vec<u8> {
    let run = project.run(&["build"]);
    let (_, path) = run.exits(0).stderr.trim_end().rsplit_once("test library -> ").unwrap();
    std::fs::read(project.root.join(path)).unwrap()
}

fn files_in(project: &Sandbox, dir: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(project.root.join(dir)).standard_filters(false).build();
    let mut files: Vec<_> = walk.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

fn toggle(project: &Sandbox, path: &str, text: String) {
    if std::fs::remove_file(project.root.join(path)).is_err() {
        project.write(path, text);
    }
}

fn edit(project: &Sandbox, kind: usize, random: &mut fastrand::Rng) {
    let number = random.u32(11..100);
    let source = random
        .choice(
            files_in(project, "src").into_iter().filter(|path| path.extension().unwrap() == "c").collect::<Vec<_>>(),
        )
        .unwrap();
    match kind {
        0 => _ = project.write("second/value.h", format!("#define VALUE {number}\n")),
        1 => {
            let (text, time) =
                (std::fs::read_to_string(&source).unwrap(), source.metadata().unwrap().modified().unwrap());
            let digits = text.find("= {").unwrap() + 3;
            project.write(&source, format!("{}{number}{}", &text[..digits], &text[digits + 2..]));
            File::options().write(true).open(&source).unwrap().set_modified(time).unwrap();
        }
        2 => _ = project.write(".gdextest.toml", format!("[gdextest.build]\ndefines = ['FLAG={number}']\n")),
        3 => _ = project.write("SConstruct", SCONSTRUCT.replace("10", &number.to_string())),
        4 => _ = project.write(format!("src/added{number}.c"), part(random.u32(..), number)),
        5 => toggle(project, "src/part1.c", part(random.u32(..), number)),
        6 => std::fs::rename(&source, source.with_file_name(format!("renamed{}.c", random.u32(..)))).unwrap(),
        7 => toggle(project, "first/value.h", format!("#define VALUE {number}\n")),
        8 => toggle(project, "src/value.h", format!("#define VALUE {number}\n")),
        9 => toggle(project, "first/extra.h", format!("#define EXTRA {number}\n")),
        10 => {
            edit(project, 2, random);
            let mut build = project.command(&["build"]).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(random.u64(0..300)));
            build.kill().unwrap();
            build.wait().unwrap();
            edit(project, 2, random);
        }
        _ => {
            for file in files_in(project, "build/gdextest/cpp").iter().filter(|_| random.bool()) {
                let file = File::options().write(true).open(file).unwrap();
                file.set_len(file.metadata().unwrap().len() / 2).unwrap();
            }
        }
    }
}

// A DLL holds the time of its link, so no two are equal.
#[cfg(not(windows))]
#[test]
fn random_edits_give_the_library_of_a_clean_build() {
    let seed = std::env::var("BUILD_TEST_SEED").map_or(SEED, |seed| seed.parse().unwrap());
    let (project, mut random) = (project(), fastrand::Rng::with_seed(seed));
    let mut kinds: Vec<_> = (0..EDITS).collect();
    random.shuffle(&mut kinds);
    let (build_dir, aside) = (project.root.join("build/gdextest"), project.root.join("build/aside"));
    let mut libraries = vec![library(&project)];
    for (round, kind) in kinds.into_iter().enumerate() {
        // Lets the ledger come to trust the files' stamps.
        library(&project);
        edit(&project, kind, &mut random);
        let incremental = library(&project);
        std::fs::rename(&build_dir, &aside).unwrap();
        assert!(incremental == library(&project), "seed {seed}: edit {round}, of kind {kind}, was missed");
        std::fs::remove_dir_all(&build_dir).unwrap();
        std::fs::rename(&aside, &build_dir).unwrap();
        libraries.push(incremental);
    }
    libraries.dedup();
    assert!(libraries.len() > EDITS / 2, "the edits hardly changed the library");
}

#[cfg(unix)]
#[test]
fn an_edit_while_the_compiler_runs_is_not_missed() {
    let project = answer_project();
    project.write("src/answer.c", "#include NAME\n".to_owned() + &answer_source("VALUE"));
    project.write("src/value.inc", "#define VALUE 42\n");
    project.write(
        "edit.sh",
        "cc \"$@\" || exit\ncase \"$*\" in *answer.c) echo '#define VALUE 43' >src/value.inc ;; esac\n",
    );
    let config = "[gdextest.build]\ndefines = ['NAME=\"value.inc\"']\n";
    project.write(".gdextest.toml", config);
    let run = || project.test_with(&[], |command| _ = command.env("CC", "sh edit.sh"));
    run().exits(0);
    run().exits(1).has("answer.works", "fail", "43");
}

#[test]
fn runs_at_once_each_get_their_own_answer() {
    let project = answer_project();
    project.write("src/answer.c", answer_source("VALUE"));
    let run_with =
        |value: i32| -> Run { project.test_with(&[], |command| _ = command.env("CFLAGS", format!("-DVALUE={value}"))) };
    let runs = std::thread::scope(|scope| {
        [42, 43, 42].map(|value| scope.spawn(move || run_with(value))).map(|run| run.join().unwrap())
    });
    runs[0].exits(0).passed("answer.works");
    runs[1].exits(1).has("answer.works", "fail", "43");
    runs[2].exits(0).passed("answer.works");
    answers(project.write("src/answer.c", answer_source("44")), 44);
}
