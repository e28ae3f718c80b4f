//! Converts calls, alone and in chains.

use std::ops::Range;

use super::catalog::SuiteScript;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, children};

/// The old suites were nodes, and called these on themselves.
const NODE_METHODS: &str = "add_child add_sibling add_to_group create_tween find_child find_children get_child
    get_child_count get_children get_node get_node_or_null get_parent get_path get_path_to
    get_physics_process_delta_time get_process_delta_time get_tree get_viewport get_window has_node is_ancestor_of
    is_inside_tree move_child print_orphan_nodes print_tree print_tree_pretty remove_child";

/// The engine's methods whose first argument is a node.
const TAKE_A_NODE: &str = "bind_node get_path_to is_ancestor_of reparent set_owner";

#[derive(Clone, Copy)]
pub enum Rule {
    /// Ours means the same, but wants its message, the argument at this index, made a string by this function.
    Same(usize, &'static str),
    /// Ours has this name, and takes no more than this many of the arguments.
    Ours(&'static str, usize),
    /// The compat class has it, under the same name.
    Compat,
    CompatAs(&'static str),
    /// Replaces the call with its arguments.
    Text(&'static str),
    /// It has no equivalent. Holds the advice.
    Blocked(&'static str),
}

/// `receiver.first(…).second.third(…)`.
pub struct Chain<'t> {
    pub start: usize,
    /// None where the first link is the suite's own, with or without `self`.
    pub receiver: Option<Node<'t>>,
    pub links: Vec<Link<'t>>,
}

#[derive(Clone)]
pub struct Link<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    /// None unless it is called.
    pub list: Option<Node<'t>>,
}

impl<'t> Link<'t> {
    fn of(node: Node<'t>) -> Link<'t> {
        let parts = children(node);
        let list = parts.iter().copied().find(|part| part.kind() == "arguments");
        Link { node, name: parts.first().copied().unwrap_or(node), list }
    }

    pub fn arguments(&self) -> Vec<Node<'t>> {
        self.list.map_or(Vec::new(), children)
    }
}

impl Chain<'_> {
    /// From the start to the end of the link at `index`.
    pub fn through(&self, index: usize) -> Range<usize> {
        self.start..self.links[index].node.end_byte()
    }
}

pub fn is_one_of(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|each| each == name)
}

impl<'a> Rewriter<'a> {
    pub fn chain<'t>(&self, node: Node<'t>) -> Option<Chain<'t>> {
        let parts = match node.kind() {
            "attribute" => children(node),
            "call" => vec![node],
            _ => return None,
        };
        let first = *parts.first()?;
        let mut links: Vec<_> = parts[1..].iter().copied().map(Link::of).collect();
        let is_bare_call = first.kind() == "call" && Link::of(first).name.kind() == "identifier";
        if is_bare_call {
            links.insert(0, Link::of(first));
        }
        let receiver = if is_bare_call || self.text(first) == "self" { None } else { Some(first) };
        if links.is_empty() { None } else { Some(Chain { start: first.start_byte(), receiver, links }) }
    }

    pub fn names(&self, chain: &Chain) -> Vec<&'a str> {
        chain.links.iter().map(|link| self.text(link.name)).collect()
    }

    pub fn converted_arguments(&mut self, link: &Link) -> Vec<String> {
        link.arguments().into_iter().map(|argument| self.converted(argument)).collect()
    }

    /// Replaces the chain up to the end of the link at `index`.
    pub fn rewrite_chain(&mut self, chain: &Chain, index: usize, replacement: &str) {
        let pattern = self.names(chain)[..=index].join("().");
        self.rewrite(chain.links[0].name, chain.through(index), &pattern, replacement);
    }

    pub fn call_chain(&mut self, node: Node) {
        let Some(chain) = self.chain(node) else { return };
        let first = &chain.links[0];
        let name = self.text(first.name);
        // A call at the start of a chain was seen with its chain.
        let mut outer =
            std::iter::successors(node.parent(), Node::parent).take_while(|outer| outer.kind() != "arguments");
        if node.kind() == "call" && outer.any(|outer| self.chain(outer).is_some_and(|seen| seen.links[0].node == node))
        {
            return;
        }
        if let ("preload", [path]) = (name, &first.arguments()[..]) {
            return self.preload(*path);
        }
        let is_bare = chain.receiver.is_none();
        if self.scope.class.is_none() || self.calls_missing_super(&chain) || (is_bare && self.declares(name)) {
            return;
        }
        if (self.dialect.chain)(self, &chain) || !is_bare || first.list.is_none() {
            return;
        }
        if let Some(rule) = (self.dialect.rule)(name) {
            self.apply(rule, &chain);
        } else if is_one_of(name, NODE_METHODS) {
            let replacement = format!("{}.node().{name}", self.dialect.compat_class);
            self.rewrite(first.name, chain.start..first.name.end_byte(), name, &replacement);
        }
    }

    /// Passes the stand-in node where `self` is an argument that has to be a node, which a suite no longer is.
    pub fn self_as_node(&mut self, node: Node) {
        let Some(list) = node.parent().filter(|parent| parent.kind() == "arguments") else { return };
        let function = list.parent().map_or("", |call| self.text(Link::of(call).name));
        let index = children(list).iter().position(|argument| *argument == node).unwrap_or_default();
        let types = self.catalog.types_for_suite(function, index, self.dialect);
        let takes_only = |name: &str| types.iter().eq([&name]);
        let declares = |suite: &SuiteScript| suite.source.contains(&format!("func {function}("));
        if takes_only("Node") || (index == 0 && is_one_of(function, TAKE_A_NODE)) {
            self.rewrite(node, node.byte_range(), "self", &format!("{}.node()", self.dialect.compat_class));
        } else if takes_only(self.dialect.base_class) && !self.catalog.suites.values().any(declares) {
            self.block_name(
                node,
                "the function wants the old base class; take the type off its parameter, and migrate again",
            );
        } else if types.contains("Node") || types.contains(self.dialect.base_class) {
            // If it is one of those, only the tests that get here fail, and not the whole script.
            self.rewrite(node, node.byte_range(), "self", "(self as Variant)");
        }
    }

    /// The old base classes had empty hooks for a suite to call, and ours have none.
    fn calls_missing_super(&mut self, chain: &Chain) -> bool {
        let link = &chain.links[0];
        let called = match chain.receiver.map(|receiver| self.text(receiver)) {
            Some("super") => Some(self.text(link.name)),
            None if self.text(link.name) == "super" => std::iter::successors(Some(link.node), Node::parent)
                .find(|outer| outer.kind() == "function_definition")
                .and_then(|function| self.script.field_text(function, "name")),
            _ => None,
        };
        let Some((called, class)) = called.zip(self.scope.class) else { return false };
        if self.catalog.inherits(class, called) {
            return true;
        }
        if self.dialect.hooks.all().contains(&&called) || called == "_ready" {
            self.drop_statement(chain);
        } else if (self.dialect.rule)(called).is_some() {
            self.block_range(
                link.name,
                chain.through(0),
                called,
                "calls the old base class; call the new function directly",
            );
        }
        true
    }

    fn drop_statement(&mut self, chain: &Chain) {
        let before = self.suite.source[..chain.start].trim_end_matches(' ');
        let start = before.strip_suffix("await").map_or(chain.start, str::len);
        let name = chain.links[0].name;
        self.rewrite(name, start..chain.through(0).end, self.text(name), "pass");
    }

    pub fn apply(&mut self, rule: Rule, chain: &Chain) {
        let link = &chain.links[0];
        let (name, arguments) = (self.text(link.name), link.arguments());
        let callee = chain.start..link.name.end_byte();
        match rule {
            Rule::Same(message, function) => self.stringify(arguments.get(message).copied(), function),
            Rule::Ours(ours, kept) => {
                self.rewrite(link.name, callee, name, ours);
                if let (Some(last), Some(dropped)) =
                    (arguments[..kept.min(arguments.len())].last(), arguments.get(kept..).and_then(<[_]>::last))
                {
                    self.edit(last.end_byte()..dropped.end_byte(), "");
                }
            }
            Rule::Compat | Rule::CompatAs(_) => {
                let compat_name = if let Rule::CompatAs(other) = rule { other } else { name };
                self.loosened += 1;
                self.rewrite(link.name, callee, name, &format!("{}.{compat_name}", self.dialect.compat_class));
            }
            Rule::Text("pass") => self.drop_statement(chain),
            Rule::Text(text) => self.rewrite_chain(chain, 0, text),
            Rule::Blocked(message) => {
                // The arguments stay, for whoever converts the call by hand.
                let call = self.block(link.name, name, message) + if arguments.is_empty() { "" } else { ", " };
                self.edit(chain.start..link.list.map_or(callee.end, |list| list.start_byte() + 1), call);
            }
        }
    }

    /// Passes a message through `function` unless it plainly is a string.
    pub fn stringify(&mut self, message: Option<Node>, function: &str) {
        if let Some(message) =
            message.filter(|message| !["\"", "'", "str("].iter().any(|start| self.text(*message).starts_with(start)))
        {
            let text = self.converted(message);
            self.edit(message.byte_range(), format!("{function}({text})"));
        }
    }
}
