//! Reads the settings of godot-cpp's binding generator from the calls in CMake's trace.

use anyhow::{Context as _, Result, bail};

use super::trace::{Call, GENERATE, TRIM};
use crate::languages::cpp::probe::{Generator, GodotCpp};
use crate::languages::cpp::{paths, programs};

/// None if the project does not use godot-cpp.
pub fn settings(calls: &[Call]) -> Result<Option<GodotCpp>> {
    let Some(call) = calls.iter().find(|call| call.cmd == GENERATE) else { return Ok(None) };
    let dir = call.file.ancestors().nth(2).context("godot-cpp's script lies in its cmake/")?;
    let arguments: Vec<_> = call.args.iter().map(String::as_str).collect();
    let (api_file, interface_file, options, hooks) = match arguments[..] {
        [api, template, bits, precision, output] => {
            let includes =
                calls.iter().find(|other| other.cmd == "target_include_directories" && other.file == call.file);
            let interface_dir =
                includes.and_then(|includes| includes.args.last()).map_or("gdextension", String::as_str);
            (api, format!("{interface_dir}/gdextension_interface.h"), [template, bits, precision, output], "")
        }
        [api, interface, template, bits, precision, output, ref more @ ..] => {
            (api, interface.into(), [template, bits, precision, output], more.first().copied().unwrap_or_default())
        }
        _ => bail!("gdextest does not know this version of godot-cpp's CMake files in {dir}"),
    };
    // With a build profile, the generator is handed a trimmed copy of the API.
    let trimming = calls.iter().find(|other| other.cmd == TRIM).map(|trim| &trim.args[..]);
    let (api_file, build_profile) = match trimming {
        Some([profile, whole, ..]) => (whole.as_str(), Some(paths::absolute(dir, profile))),
        _ => (api_file, None),
    };
    let [template_get_node, bits, precision, output] = options;
    Ok(Some(GodotCpp {
        dir: dir.to_owned(),
        gen_parent: output.into(),
        python: programs::find_python().context("godot-cpp's binding generator needs Python 3 on PATH")?.into(),
        generator: Generator {
            api_file: paths::absolute(dir, api_file),
            interface_file: paths::absolute(dir, interface_file),
            build_profile,
            hooks: (!hooks.is_empty()).then(|| (paths::absolute(dir, hooks), "CustomBindingGeneratorHooks".into())),
            template_get_node: template_get_node == "True",
            bits: bits.into(),
            precision: precision.into(),
        },
    }))
}
