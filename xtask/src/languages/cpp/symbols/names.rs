//! Mangled names, in the Itanium and the Microsoft scheme.

pub fn demangle(symbol: &str) -> String {
    let readable = if symbol.starts_with('?') {
        msvc_demangler::demangle(symbol, msvc_demangler::DemangleFlags::llvm()).ok()
    } else if symbol.starts_with("_Z") {
        cpp_demangle::Symbol::new(symbol).ok().and_then(|parsed| parsed.demangle().ok())
    } else {
        None
    };
    readable.unwrap_or_else(|| symbol.to_owned())
}

/// The class in namespace `godot` that a member, a virtual table or type information belongs to.
pub fn godot_class(symbol: &str) -> Option<&str> {
    if symbol.starts_with('?') {
        let (qualified, _) = symbol.split_once("@@")?;
        let class = qualified.strip_suffix("@godot")?.rsplit('@').next()?;
        // A constructor or another special member is a code, with no `@` before its class.
        return class.strip_prefix("??_").or(class.strip_prefix("??")).map_or(Some(class), |coded| coded.get(1..));
    }
    let rest = symbol.strip_prefix("_Z")?.trim_start_matches(|code: char| code.is_ascii_uppercase());
    let rest = rest.strip_prefix("5godot")?;
    let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

/// The bare name that a definition of `readable` would spell, with its class or namespace if it has one.
pub fn declared_name(readable: &str) -> (Option<&str>, &str) {
    let before_parameters = readable.split(['(', '[']).next().unwrap_or(readable).trim_end_matches([')', '}']);
    let qualified = before_parameters.rsplit(' ').next().unwrap_or_default();
    let mut parts = qualified.rsplit("::").map(|part| part.split('<').next().unwrap_or(part));
    let name = parts.next().unwrap_or_default();
    (parts.next(), name)
}

/// Whether `line` holds `name`, and not just a longer name that contains it.
pub fn is_named_in(line: &str, name: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == ':';
    line.match_indices(name).any(|(start, _)| {
        !line[..start].ends_with(is_part)
            && !line[start + name.len()..].starts_with(|next| is_part(next) || next == '_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owning_class_is_read_from_both_schemes() {
        for symbol in [
            "_ZNK5godot6Node2D12get_positionEv",
            "_ZTVN5godot6Node2DE",
            "?get_position@Node2D@godot@@QEBA?AUVector2@2@XZ",
            "??1Node2D@godot@@UEAA@XZ",
            "??_7Node2D@godot@@6B@",
        ] {
            assert_eq!(godot_class(symbol), Some("Node2D"), "{symbol}");
        }
        assert_eq!(godot_class("_Z3usePN5godot4NodeE"), None);
        assert_eq!(godot_class("?use@@YAXPEAVNode@godot@@@Z"), None);
    }

    #[test]
    fn a_definition_is_looked_up_by_its_last_two_names() {
        assert_eq!(declared_name(&demangle("_ZN4game6Health4healEi")), (Some("Health"), "heal"));
        assert_eq!(declared_name(&demangle("?heal@Health@game@@QEAAXH@Z")), (Some("Health"), "heal"));
        assert_eq!(declared_name("checksum"), (None, "checksum"));
    }
}
