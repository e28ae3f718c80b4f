//! GUT runs a script's own tests and each of its inner classes one after the other, each within its own suite hooks.
//! Our `before_all` and `after_all` of a script would enclose the inner classes too, and its skip would reach them.

use super::hooks::{HookLines, Hooks};
use super::rewriter::Rewriter;

impl Rewriter<'_> {
    /// The first lines of the hooks of the class, which confine those of the script to the script's own tests.
    pub fn group_lines(&self) -> HookLines {
        let (hooks, class) = (&self.dialect.hooks, self.dialect.compat_class);
        let is_group = |nesting: &[String]| matches!(nesting, [name] if self.group_name(self.file, name).is_some());
        let script_has = |member: &str| {
            let top = self.suite.classes.get(&Vec::new());
            top.is_some_and(|top| top.members.contains(member) || self.catalog.inherits(top, member))
        };
        let encloses =
            [hooks.before_all, hooks.after_all].into_iter().chain(self.dialect.skip_function).any(script_has);
        if !encloses || !self.suite.classes.keys().any(|nesting| is_group(nesting)) {
            return Hooks::default();
        }
        if !self.scope.nesting.is_empty() {
            let leave = is_group(&self.scope.nesting).then(|| format!("await {class}.leave_script()"));
            return Hooks { before_all: leave.into_iter().collect(), ..Hooks::default() };
        }
        let only_if = |condition: String| vec![format!("if not {condition}:"), format!("{}return", self.unit())];
        let guard =
            |hook: &str| if script_has(hook) { only_if(format!("{class}.is_in_script(self)")) } else { Vec::new() };
        Hooks {
            before_all: only_if(format!("{class}.is_in_script(self)")),
            after_all: guard(hooks.after_all),
            before_each: only_if(format!("await {class}.enter_script(self)")),
            after_each: guard(hooks.after_each),
        }
    }
}
