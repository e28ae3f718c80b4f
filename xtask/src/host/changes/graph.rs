//! Follows references backwards, from the changed files of a Godot project to all that may use them.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::references::{References, declared_names};

/// A path relative to the project, and the file's text; none for a binary file.
pub type NamedText = (String, String);

pub struct Graph<'a> {
    /// The class name and uid of each file.
    names: HashMap<&'a str, Vec<String>>,
    users_by_name: HashMap<String, Vec<&'a str>>,
    users_by_prefix: HashMap<String, Vec<&'a str>>,
}

impl<'a> Graph<'a> {
    /// `earlier` has the changed files as they were, since a name that one has lost still leads to it.
    /// A file in one of `closed_folders` uses all the others there, and nothing else.
    pub fn new(sources: &'a [NamedText], earlier: &'a [NamedText], closed_folders: &[&str]) -> Graph<'a> {
        let declared: Vec<_> =
            sources.par_iter().chain(earlier).map(|(file, text)| (owner(file), declared_names(file, text))).collect();
        let mut names: HashMap<&str, Vec<String>> = HashMap::new();
        for (file, own) in declared {
            names.entry(file).or_default().extend(own);
        }
        let all_names: HashSet<&str> = names.values().flatten().map(String::as_str).collect();
        let references_of = |file: &str, text| match closed_folders.iter().find(|folder| file.starts_with(**folder)) {
            Some(folder) => References { prefixes: [folder.to_lowercase()].into(), ..References::default() },
            None => References::of(file, text, |name| all_names.contains(name)),
        };
        let references: Vec<_> = sources.par_iter().map(|(file, text)| (file, references_of(file, text))).collect();

        let mut graph = Graph { names, users_by_name: HashMap::new(), users_by_prefix: HashMap::new() };
        for (file, References { names, prefixes }) in references {
            names.into_iter().for_each(|name| graph.users_by_name.entry(name).or_default().push(file));
            prefixes.into_iter().for_each(|prefix| graph.users_by_prefix.entry(prefix).or_default().push(file));
        }
        graph
    }

    /// `changed`, and every file that reaches one of them.
    pub fn affected(&self, changed: &[&'a str]) -> HashSet<&'a str> {
        self.affected_except_through(HashSet::new(), changed)
    }

    /// A file that may read any other, and that `user` reaches by name.
    pub fn reader_of_anything(&self, user: &str) -> Option<&'a str> {
        let is_reached = |file: &&'a str| self.affected_except_through([""].into(), &[file]).contains(user);
        self.users_by_prefix.get("")?.par_iter().copied().find_first(is_reached)
    }

    /// Does not follow the references by the prefixes in `seen_prefixes`.
    fn affected_except_through<'s>(
        &'s self,
        mut seen_prefixes: HashSet<&'s str>,
        changed: &[&'a str],
    ) -> HashSet<&'a str> {
        let mut affected = HashSet::new();
        // A removed `.uid` file is the only sign that its script's uid has gone.
        let mut pending: Vec<&str> = changed.iter().flat_map(|file| [file, owner(file)]).collect();
        while let Some(file) = pending.pop() {
            if !affected.insert(file) {
                continue;
            }
            let path = file.to_lowercase();
            let prefixes = (0..=path.len()).filter_map(|end| self.users_by_prefix.get_key_value(path.get(..end)?));
            pending.extend(prefixes.filter(|(prefix, _)| seen_prefixes.insert(prefix)).flat_map(|(_, users)| users));
            let names = self.names.get(file).into_iter().flatten();
            pending.extend(names.filter_map(|name| self.users_by_name.get(name)).flatten());
        }
        affected
    }
}

/// The file that a `.uid` or `.import` file describes; any other file itself.
pub fn owner(file: &str) -> &str {
    file.strip_suffix(".uid").or(file.strip_suffix(".import")).unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: usize = 12;

    fn path(index: usize) -> String {
        format!("Dir é{}/file{index}_.{}", index % 3, ["gd", "gd", "rs", "tscn"][index % 4])
    }

    fn rust_reference(random: &mut fastrand::Rng, target: usize, allow_vague: bool) -> String {
        let file = path(target);
        let folder = file.split('/').next().unwrap();
        match random.usize(..if allow_vague { 9 } else { 5 }) {
            0 => format!("fn a<'a>(b: &'a u8) {{ try_load::<Gd<Node>>(\"res://{file}\"); }}"),
            1 => format!("#[init(load = \"{file}\")] // count.load(Ordering::Relaxed)"),
            2 if !file.ends_with(".rs") => format!("load(\n    \"uid://u{target}\",\n)"),
            3 if file.ends_with(".gd") => format!("node.is_class(\"Clé{target}\")"),
            2..=4 => format!("const A{0}: &str = \"{file}\"; std::fs::read(A{0})", random.u32(..)),
            5 => format!("load::<Node>(&format!(\"res://{folder}/{{name}}\"))"),
            6 => "try_load::<PackedScene>(&self.path)".into(),
            7 => "OnReady::from_loaded(&format!(\"{folder}/{name}\"))".into(),
            _ => "GFile::open(path, ModeFlags::READ)".into(),
        }
    }

    /// One of the ways in which a file can reach the file `target`. The vague ones reach others too.
    fn reference(random: &mut fastrand::Rng, target: usize, allow_vague: bool) -> String {
        let file = path(target);
        let folder = file.split('/').next().unwrap();
        match random.usize(..if allow_vague { 11 } else { 7 }) {
            0 => format!("const A = preload(\"res://{file}\")"),
            1 => format!("var a = load('../{file}') # it's relative"),
            2 | 3 if file.ends_with(".rs") => format!("var a = load(\"{file}\")"),
            2 => format!("[ext_resource uid=\"uid://u{target}\" path=\"res://moved/away\"]"),
            3 => format!("var a = load(\n\t\"uid://u{target}\"\n)"),
            4 if file.ends_with(".gd") => format!("var a: Array[Clé{target}] = []"),
            5 => format!("var a = load(\"res://other/../{file}::Resource_1\")"),
            4 | 6 => format!("var a = FileAccess.open(\"{}\", 1)", file.to_lowercase()),
            7 => format!("var a = load(\"res://{folder}/%s\" % name)"),
            8 => format!("const FOLDER = \"res://{folder}\"\nvar a = load(FOLDER.path_join(name))"),
            9 => "var a = ResourceLoader.load(get_script().resource_path.replace(a, b))".into(),
            _ => "var a = ProjectSettings.get_global_class_list()".into(),
        }
    }

    /// A project in which file `i` uses the files `uses[i]`.
    fn project(random: &mut fastrand::Rng, uses: &[Vec<usize>], allow_vague: bool) -> Vec<NamedText> {
        let mut sources = Vec::new();
        for (index, targets) in uses.iter().enumerate() {
            let reference = if path(index).ends_with(".rs") { rust_reference } else { reference };
            let body: Vec<_> = targets.iter().map(|target| reference(random, *target, allow_vague)).collect();
            let head = if path(index).ends_with(".gd") {
                sources.push((path(index) + ".uid", format!("uid://u{index}\n")));
                format!("class_name Clé{index}")
            } else if path(index).ends_with(".rs") {
                "use godot::prelude::*;".into()
            } else {
                format!("[gd_scene format=3 uid=\"uid://u{index}\"]\nscript/source =")
            };
            let line_end = if random.bool() { "\n" } else { "\r\n" };
            sources.push((path(index), format!("{head}{line_end}{}{line_end}", body.join(line_end))));
        }
        sources
    }

    #[test]
    fn no_user_of_a_changed_file_is_missed() {
        let mut spared = 0;
        for seed in 0..400 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let allow_vague = seed % 2 == 0;
            let uses: Vec<Vec<usize>> =
                (0..FILES).map(|_| (0..random.usize(..3)).map(|_| random.usize(..FILES)).collect()).collect();
            let mut sources = project(random, &uses, allow_vague);

            let victim = random.usize(..FILES);
            let is_victim = |(file, _): &NamedText| owner(file) == path(victim);
            let earlier: Vec<NamedText> = sources.iter().filter(|source| is_victim(source)).cloned().collect();
            match random.usize(..3) {
                0 => sources.retain(|source| !is_victim(source)),
                1 => sources.iter_mut().filter(|source| is_victim(source)).for_each(|(_, text)| text.clear()),
                _ => sources.iter_mut().filter(|source| is_victim(source)).for_each(|(_, text)| *text += "\n"),
            }
            let changed: Vec<&str> = earlier.iter().map(|(file, _)| file.as_str()).collect();
            let affected = Graph::new(&sources, &earlier, &[]).affected(&changed);

            let mut users = HashSet::from([victim]);
            while let Some(user) =
                (0..FILES).find(|user| !users.contains(user) && uses[*user].iter().any(|used| users.contains(used)))
            {
                users.insert(user);
            }
            for index in 0..FILES {
                let (runs, must_run) = (affected.contains(path(index).as_str()), users.contains(&index));
                assert!(runs == must_run || (runs && allow_vague), "seed {seed}: {} in {sources:#?}", path(index));
                spared += usize::from(!runs);
            }
        }
        assert!(spared > 400, "{spared}");
    }
}
