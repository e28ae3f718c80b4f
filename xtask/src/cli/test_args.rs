//! The flags of `test`, `list` and `build`.

#[derive(clap::Args, Clone, Debug, Default)]
pub struct TestArgs {
    #[arg(skip)]
    pub engine_flags: Vec<String>,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct BuildArgs {
    /// Build with the project's own optimisation flags
    #[arg(long)]
    pub release: bool,
    /// Say why each build step runs
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub cargo: crate::rust::CargoArgs,
}
