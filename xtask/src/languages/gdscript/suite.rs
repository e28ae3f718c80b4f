//! Turns a script's outline into its tests.

use std::collections::HashSet;

use anyhow::Result;

use super::HOST;
use super::annotations::Annotations;
use super::hosts::HostKind;
use super::inheritance::{Ancestry, Located};
use super::outline::Function;
use super::role::{GROUP_PREFIX, Role};
use crate::model::settings::Config;
use crate::model::status;
use crate::model::suite::Suite;
use crate::model::test_case::TestCase;

impl Suite {
    pub(super) fn new(script: Located, ancestry: &mut Ancestry, config: &Config) -> Result<Suite> {
        let file = &script.file;
        let group_folder = file.rsplit('/').skip(1).find(|folder| folder.starts_with(GROUP_PREFIX));
        let mut suite = Suite {
            path: format!("res://{file}"),
            name_prefix: group_folder.map(|folder| format!("{folder}/")).unwrap_or_default(),
            ..Suite::default()
        };
        let chain = ancestry.chain(script)?;
        let extends_line = chain[0].class().extends_line();
        suite.host = HostKind::for_test(&shared_annotations(&chain), chain[0].script.is_tool, config).id(config);
        let mut tests = suite.tests_of(&chain, "", config);
        let mut group_names = HashSet::new();
        for (depth, owner) in chain.iter().enumerate() {
            let names = owner.class().classes.iter().map(|class| &class.name);
            let names = names.filter(|name| name.starts_with(GROUP_PREFIX) && group_names.insert(*name));
            for group in names.filter_map(|name| owner.inner(name)) {
                let (key_prefix, is_abstract) = (format!("{}/", group.class().name), group.class().is_abstract);
                for (role, test) in suite.tests_of(&ancestry.chain(group)?, &key_prefix, config) {
                    if is_abstract {
                        suite.ignored_keys.push(test.key);
                    } else {
                        tests
                            .push((role, TestCase { line: if depth == 0 { test.line } else { extends_line }, ..test }));
                    }
                }
            }
        }
        tests.sort_by_key(|(_, test)| test.line);

        let has_focus = tests.iter().any(|(role, _)| *role == Role::Focused);
        for (role, test) in tests {
            if has_focus && matches!(role, Role::Test | Role::Disabled) {
                suite.ignored_keys.push(test.key);
                suite.is_narrowed = true;
            } else {
                suite.tests.push(test);
            }
        }
        if suite.is_narrowed {
            status::warning(format_args!("{} has an ftest_ function, so its other tests do not run", suite.path));
        }
        suite.tests.shrink_to_fit();
        Ok(suite)
    }

    /// The tests of `chain[0]`. An inherited one stands at the line of `extends`.
    fn tests_of(&mut self, chain: &[Located], key_prefix: &str, config: &Config) -> Vec<(Role, TestCase)> {
        let bases = chain.iter().filter(|base| !base.class().functions.is_empty());
        self.bases.extend(bases.map(|base| format!("res://{}", base.file)).filter(|path| *path != self.path));
        let extends_line = chain[0].class().extends_line();
        let shared = shared_annotations(chain);
        let mut names = HashSet::new();
        let functions: Vec<(&Function, u32)> = (chain.iter().enumerate())
            .flat_map(|(depth, ancestor)| ancestor.class().functions.iter().map(move |function| (function, depth)))
            .filter(|(function, _)| names.insert(&function.name))
            .map(|(function, depth)| (function, if depth == 0 { function.line } else { extends_line }))
            .collect();
        let hook_awaits = functions.iter().any(|(function, _)| function.role == Role::Hook && function.awaits);
        let is_defined = |name: &str| chain.iter().flat_map(|it| &it.class().bodies).any(|body| body.name == name);

        let test = |(function, line): (&Function, u32)| {
            let annotations = function.annotations.within(&shared);
            let host = HostKind::for_test(&annotations, chain[0].script.is_tool, config).id(config);
            let Annotations { tags, timeout_ms, isolation, clock, display, serial, .. } = annotations;
            let key = format!("{key_prefix}{}", function.name);
            let test = TestCase {
                host,
                language: HOST.language,
                name: format!("{}{key}", self.name_prefix),
                key,
                suite: self.path.clone(),
                file: self.path.clone(),
                line,
                tags,
                is_async: function.awaits || hook_awaits,
                skip: if function.role == Role::Disabled { Some("its name starts with xtest_".into()) } else { None },
                timeout_ms,
                isolation,
                clock,
                display,
                serial,
                bench: function.role == Role::Bench,
                may_have_cases: is_defined(&format!("get_{}_cases", function.name)),
                hosted_by: None,
            };
            (function.role, test)
        };
        functions.into_iter().filter(|(function, _)| function.role != Role::Hook).map(test).collect()
    }
}

/// What `chain[0]`, its bases and its file say of all its tests.
pub(super) fn shared_annotations(chain: &[Located]) -> Annotations {
    let classes = chain.iter().map(Located::class).chain([&*chain[0].script]);
    classes.fold(Annotations::default(), |inner, outer| inner.within(&outer.annotations))
}
