//! `gdextest check`: a run whose tests are the tool's own checks of the project.

use anyhow::Result;
use clap::{Arg, Args};
use serde_json::json;

use crate::cli::flags::{ProjectFlags, TestFlags};
use crate::host::language::Languages;
use crate::languages::check::{Checks, WithoutTests};
use crate::languages::{cpp, rust};
use crate::model::exit::Exit;
use crate::pipeline::{list, test};

const LANGUAGES: Languages = &[&WithoutTests(&cpp::Cpp), &WithoutTests(&rust::Rust), &Checks];

/// The flags of `test` that mean something without tests.
const SHARED_FLAGS: &str = "targets filter failed shard partition balance list jobs no_snapshot timeout memory_limit \
    fail_fast deny update_snapshots reporter json junit html_report output_dir color no_capture verbose raw_log \
    release explain sanitize features all_features no_default_features locked godot offline no_auto_import addons";

#[derive(Args, Debug)]
#[command(args_override_self = true, mut_args = refuse_unless_shared)]
pub struct CheckArgs {
    /// Also check this folder of addons/, although it is someone else's; * stands for all (repeatable)
    #[arg(long = "addon", value_name = "NAME", value_delimiter = ',')]
    addons: Vec<String>,
    #[command(flatten)]
    flags: TestFlags,
}

fn refuse_unless_shared(flag: Arg) -> Arg {
    if SHARED_FLAGS.split_whitespace().any(|shared| flag.get_id() == shared) {
        return flag;
    }
    // Clap cannot remove a flag from a struct, so it gets a name with spaces, which nobody will type.
    let unspellable = format!("{} is for tests", flag.get_id());
    flag.hide(true).short(None).alias(None).long(&*unspellable.leak())
}

pub fn run(project: &ProjectFlags, args: CheckArgs) -> Result<Exit> {
    let only_lists = args.flags.selection.list;
    let denied = json!(args.flags.run.deny);
    let (mut place, mut options) = args.flags.options(project);
    // What the config says of tests must not deselect or fail an item, or open a window.
    for (key, value) in
        [("include_tags", json!([])), ("display_mode", json!("headless")), ("retries", json!(0)), ("deny", denied)]
    {
        place.settings["test"][key] = value;
    }
    options.build.skips_tests = true;
    let rerun = &mut options.report.rerun;
    if let Some(command) = rerun.iter_mut().find(|word| *word == "test") {
        *command = "check".into();
    }
    if !args.addons.is_empty() {
        rerun.extend(["--addon".into(), args.addons.join(",")]);
        place.settings["check"] = json!({ "addons": args.addons });
    }
    if only_lists { list::list(LANGUAGES, &place, &options, false) } else { test::test(LANGUAGES, &place, &options) }
}
