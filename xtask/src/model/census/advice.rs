//! Says why tests are left out, and what to do.

use std::fmt::{self, Display};

use super::{Framework, Obstacle, Sighting};

impl Framework {
    pub fn name(self) -> &'static str {
        match self {
            Framework::Gdextest => "gdextest",
            Framework::Gut => "GUT",
            Framework::GdUnit4 => "gdUnit4",
            Framework::Doctest => "doctest",
            Framework::GoogleTest => "GoogleTest",
            Framework::Catch2 => "Catch2",
            Framework::HomeMade => "another runner",
        }
    }
}

impl Sighting {
    fn conversion(&self) -> &str {
        match self.framework {
            Framework::Gut => "convert it with `gdextest migrate gut`",
            Framework::GdUnit4 => "convert it with `gdextest migrate gdunit4`",
            _ => &self.conversion,
        }
    }
}

impl Display for Sighting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (file, framework, conversion) = (&self.file, self.framework.name(), self.conversion());
        let place = format!("{file}:{}", self.line);
        let never_compiled = format!("the test at {place} is never compiled");
        let text = match &self.obstacle {
            Obstacle::OtherFramework => format!("{place} is written for {framework}; {conversion}"),
            Obstacle::MissingAddon => format!("{place} is written for {framework}, which is missing; {conversion}"),
            Obstacle::Migrated(copy) => {
                format!("{place} is written for {framework}; replace it with its migrated copy, {copy}")
            }
            Obstacle::UnseenChecks(sign) => format!("{place} {sign}, so gdextest cannot see it fail; {conversion}"),
            Obstacle::MissingBase(base) => format!("{place} extends {base}, which does not exist; correct the path"),
            Obstacle::NoHeir => format!("{file} is abstract and has tests, but no suite extends it; add one that does"),
            Obstacle::InnerClass(name) => format!(
                "the tests of class {name} in {place} do not run; make it a top-level class whose name starts with \
                 describe_"
            ),
            Obstacle::OnlyInnerClassesExtend => {
                format!("{framework} ignores the test classes in {file}; make the script itself extend GutTest too")
            }
            Obstacle::MisnamedFunction(name) => format!("{name}() at {place} never runs; start its name with test_"),
            Obstacle::BuiltInScript => {
                format!("the tests of the built-in script at {place} do not run; save it as a .gd file")
            }
            Obstacle::UpperCaseSuffix => format!("{file} does not end in .gd; rename it"),
            Obstacle::NotIncluded => format!("{file} matches no `include` in [gdextest.test]; add it there"),
            Obstacle::OutsideGodotProject => {
                format!("{file} is outside the Godot project; move it to the `test` folder beside project.godot")
            }
            Obstacle::OtherGodotProject(dir) => {
                format!("{file} belongs to another Godot project; run each by itself, as with --project-path {dir}")
            }
            Obstacle::NotCompiled => format!(
                "{never_compiled}; put it in a .cpp file that `sources` in [gdextest.tests] or the SConstruct names"
            ),
            Obstacle::UnderCfgTest => format!("{never_compiled}; add gdextest to its crate's [dev-dependencies]"),
            Obstacle::NotAModule => format!("{never_compiled}; make its file a module of the library"),
            Obstacle::CrateNotLinked(package) => format!(
                "the test at {place} is in no library that the engine loads, like all of {package}; add gdextest to \
                 that crate's [dev-dependencies], as `gdextest scaffold --apply` does"
            ),
        };
        f.write_str(&text)
    }
}
