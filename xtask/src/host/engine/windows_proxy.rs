//! The proxy in Windows' own settings. `curl` reads only variables such as `HTTPS_PROXY`, which few Windows users set.

use glob::Pattern;

/// The proxy that Windows would use for `url`. None if a variable already tells `curl` what to do.
#[cfg(windows)]
pub fn for_url(url: &str) -> Option<String> {
    if ["HTTPS_PROXY", "ALL_PROXY"].iter().any(|name| std::env::var_os(name).is_some()) {
        return None;
    }
    let key = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings";
    let settings = windows_registry::CURRENT_USER.open(key).ok()?;
    if settings.get_u32("ProxyEnable").ok()? == 0 {
        return None;
    }
    choose(url, &settings.get_string("ProxyServer").ok()?, &settings.get_string("ProxyOverride").unwrap_or_default())
}

/// `servers` is `host:port`, or `http=host:port;https=host:port`. `exceptions` is a list such as `*.corp;<local>`.
fn choose(url: &str, servers: &str, exceptions: &str) -> Option<String> {
    let (scheme, address) = url.split_once("://")?;
    let host = address.split('/').next()?.rsplit('@').next()?.split(':').next()?.to_lowercase();
    let is_exempt = |exception: &str| match exception {
        "<local>" => !host.contains('.'),
        _ => Pattern::new(&exception.to_lowercase()).is_ok_and(|pattern| pattern.matches(&host)),
    };
    if exceptions.split(';').map(str::trim).chain(["localhost", "127.*"]).any(is_exempt) {
        return None;
    }
    for server in servers.split(';').map(str::trim) {
        match server.split_once('=') {
            Some((served, server)) if served == scheme => return Some(server.into()),
            None if !server.is_empty() => return Some(server.into()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_server_of_the_scheme_is_used_unless_the_host_is_an_exception() {
        let proxy = |url, servers| choose(url, servers, "*.Corp.example; <local>");
        assert_eq!(proxy("https://github.com/a", "gate:8080").unwrap(), "gate:8080");
        assert_eq!(proxy("https://github.com/a", "http=plain:80;https=gate:81").unwrap(), "gate:81");
        assert_eq!(proxy("https://github.com/a", "ftp=gate:21;"), None);
        for url in ["https://me:secret@files.corp.example:8443/godot", "http://mirror/godot", "http://127.0.0.1:80"] {
            assert_eq!(proxy(url, "gate:8080"), None, "{url}");
        }
    }
}
