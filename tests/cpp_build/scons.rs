//! The shapes of real SConstructs, none of them wired. Those that concern godot-cpp itself are in `godot_cpp`.

use super::{answer_project, answer_source, answers, builds_nothing, steps, suite};

#[test]
fn flags_arrive_as_scons_would_pass_them_and_nothing_is_left_behind() {
    let project = answer_project();
    project
        .write("site_scons/site_tools/extra.py", "def exists(env): return True\ndef generate(env): env['SIX'] = 6\n");
    project.write("helper.py", "BASE = 30\n").write("my headers/six.h", "#define SIX 6\n");
    let script = "\u{feff}import os, helper\r\n\
        options = Variables(['custom.py'], ARGUMENTS)\r\n\
        options.Add('extra', default='0')\r\n\
        base = Environment(variables=options, tools=['default', 'extra'])\r\n\
        build = base.Clone(CPPPATH=['my headers'], CXXFLAGS=['-std=c++17', '-fno-exceptions', '-Werror'], LINKFLAGS=['-s'])\r\n\
        build.Append(CPPDEFINES={'BASE': helper.BASE, 'EXTRA': '$extra', 'TEXT': '\\\\\"12345\\\\\"', 'MORE': os.environ.get('MORE', 0)})\r\n\
        library = build.SharedLibrary('bin/x', Glob('src/*.cpp'))\r\n\
        Default(library, build.Install('project/bin', library))\r\n";
    project.write("SConstruct", script);
    project.write(
        "src/answer.cpp",
        "#include <six.h>\nint concept; // Valid before C++20.\n".to_owned()
            + &answer_source("BASE + SIX + sizeof TEXT + EXTRA + MORE"),
    );
    let before = project.files();
    answers(&project, 42);
    assert_eq!(project.files(), before);
    builds_nothing(&project);

    let run = answers(project.write("custom.py", "extra = '1'\n"), 43);
    assert!(steps(&run).contains(&"read SConstruct: custom.py changed"), "{run}");
    answers(project.write("helper.py", "BASE = 31\n"), 44);
    answers(project.write(".gdextest.toml", "[gdextest.build]\nargs = ['extra=3']\n"), 46);
    project.test_with(&[], |command| _ = command.env("MORE", "10")).has("answer.works", "fail", "56");
}

#[test]
fn irregular_and_generated_sources_in_a_variant_directory_are_found() {
    let project = answer_project();
    project.write(
        "SConstruct",
        "if ARGUMENTS.pop('tests', None): Exit(1)\nAddOption('--folder', default='x')\n\
        SConscript('code/SConscript', variant_dir='build/objects', duplicate=0)\n",
    );
    let script = "import os\nenv = Environment(CPPPATH=['.'])\n\
        def generate(target, source, env): open(str(target[0]), 'w').write(source[0].get_text_contents())\n\
        env.Command('table.h', 'table.in', generate)\n\
        generated = env.Command('generated.c', 'generated.in', generate)\n\
        walked = [os.path.join(top, name) for top, _, names in os.walk(Dir('#tests').abspath) for name in names]\n\
        special = env.SharedObject('special.c', CPPDEFINES={'SPECIAL': 2})\n\
        env.SharedLibrary('#bin/x', [[Glob('*.cpp'), ['#root.c']], generated, special, walked])\n";
    project.write("code/SConscript", script).write("code/table.in", "#define TABLE 20\n");
    project.write("code/generated.in", "int generated = 10;\n").write("root.c", "int root = 10;\n");
    project.write("code/special.c", "int special = SPECIAL;\n");
    let declarations = "#include <table.h>\nextern \"C\" int generated, root, special;\n";
    project.write("code/answer.cpp", declarations.to_owned() + &answer_source("TABLE + generated + root + special"));
    answers(&project, 42);
    answers(project.write("code/table.in", "#define TABLE 21\n"), 43);
    answers(project.write("code/generated.in", "int generated = 11;\n"), 44);
    assert!(!project.exists("bin"));
    project.run(&["build"]).exits(0);
    builds_nothing(&project);
}

#[cfg(unix)]
#[test]
fn scons_builds_the_libraries_of_a_delegated_build() {
    let project = answer_project();
    project.write(
        "vendor/SConscript",
        "env = Environment(CCFLAGS=['-fPIC'], LIBPATH=[Dir('.')])\n\
        env.SharedLibrary('shared', 'shared.c')\n\
        env.Append(LIBS=[env.StaticLibrary('static', 'static.c'), 'shared'])\nReturn('env')\n",
    );
    project.write("vendor/static.c", "#include \"static.h\"\nint from_static(void) { return STATIC; }\n");
    project
        .write("vendor/static.h", "#define STATIC 40\n")
        .write("vendor/shared.c", "int from_shared(void) { return 2; }\n");
    project.write("SConstruct", "Default(SConscript('vendor/SConscript').SharedLibrary('../outside/x', 'answer.c'))\n");
    project.write(
        "answer.c",
        "int from_static(void), from_shared(void);\n".to_owned() + &answer_source("from_static() + from_shared()"),
    );
    answers(&project, 42);
    answers(project.write("vendor/static.h", "#define STATIC 41\n"), 43);
    answers(project.write("vendor/shared.c", "int from_shared(void) { return 3; }\n"), 44);
    assert!(!project.exists("../outside"));
}

#[cfg(unix)]
#[test]
fn a_script_that_writes_files_and_runs_programs_is_read_as_often_as_needed() {
    let project = answer_project();
    project
        .write("VERSION", "42")
        .write("src/answer.c", "#include \"version.h\"\n".to_owned() + &answer_source("VERSION"));
    let script = "import subprocess\nversion = open('VERSION').read()\n\
        open('src/version.h', 'w').write('#define VERSION ' + version)\nSharedLibrary('bin/x', 'src/answer.c')\n";
    answers(project.write("SConstruct", script), 42);
    builds_nothing(&project);
    answers(project.write("VERSION", "43"), 43);
    let script = script.replace("open('VERSION').read()", "subprocess.check_output(['cat', 'VERSION'], text=True)");
    answers(project.write("SConstruct", script), 43);
    answers(project.write("VERSION", "44"), 44).says("it runs `cat VERSION`");
}

#[test]
fn tests_of_another_framework_stay_out() {
    let project = answer_project();
    project.write(
        "SConstruct",
        "tests = ARGUMENTS.get('tests') == 'true'\n\
        SharedLibrary('bin/x', Glob('src/*.c') + (Glob('tests/doc*.cpp') if tests else []))\n",
    );
    project.write("tests/doctests.cpp", "#include <doctest/doctest.h>\n").write("src/answer.c", answer_source("42"));
    project.write("src/hidden.c", "int hidden(void) { return 1; }\n");
    project.write(
        "tests/inner.cpp",
        suite("inner", "extern \"C\" {\n#include \"hidden.c\"\n}", "GDEX_EXPECT_EQ(hidden(), 1);"),
    );
    answers(&project, 42).passed("inner.works");
}

#[test]
fn a_failing_script_is_shown() {
    let project = answer_project();
    project.write("SConstruct", "print('godot-cpp is missing')\nExit(1)\n");
    project.test(&[]).exits(2).says("godot-cpp is missing");
    project.write("SConstruct", "Exit(0)\n");
    project.test(&[]).exits(2).says("ended SCons before declaring its targets");
}

#[test]
fn copies_in_a_variant_directory_are_not_trusted_and_nothing_is_installed() {
    let project = answer_project();
    project.write("SConstruct", "SConscript('code/SConscript', variant_dir='build/copies')\n");
    let script = "SharedLibrary('x', 'answer.c', CPPPATH=['inc'])\nInstall('#dist', 'inc/value.h')\n";
    project.write("code/SConscript", script).write("code/inc/value.h", "#define VALUE 42\n");
    project.write("code/answer.c", "#include <value.h>\n".to_owned() + &answer_source("VALUE"));
    answers(project.write("build/copies/inc/value.h", "#define VALUE 41\n"), 42);
    assert!(!project.exists("dist"));
    std::fs::remove_file(project.root.join("code/SConscript")).unwrap();
    project.write("code/SConscript", script.replace("'inc'", "'other'"));
    answers(project.write("code/other/value.h", "#define VALUE 43\n"), 43);
}
