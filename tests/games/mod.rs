//! A game as it is played: scene flow, input, leaks, frame budgets and editor plugins.

mod editor;
mod flow;
mod leaks;

const FLOW: &str = "testdata/games/flow";
