use mow_core::TimeZone;

/// Returns the machine's time zone, by `TZ` or else the system's setting; UTC if it cannot be found.
///
/// This reads the one zone file. `jiff`'s own lookup first walks the whole database, which takes as long as a command.
#[cfg(unix)]
pub fn system_zone() -> TimeZone {
    use std::{env, fs, path::PathBuf};

    let from_file = |path: PathBuf| {
        crate::file::plain_size(&path).ok().filter(|size| *size < 1 << 20)?;
        TimeZone::tzif("Local", &fs::read(path).ok()?).ok()
    };
    let Ok(setting) = env::var("TZ") else { return from_file("/etc/localtime".into()).unwrap_or(TimeZone::UTC) };
    let name = setting.trim_start_matches(':');
    let databases = ["/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/etc/zoneinfo"].map(PathBuf::from);
    let mut databases = env::var_os("TZDIR").map(PathBuf::from).into_iter().chain(databases);
    databases
        .find_map(|database| from_file(database.join(name)))
        .or_else(|| TimeZone::posix(name).ok())
        .unwrap_or(TimeZone::UTC)
}

/// Returns the machine's time zone; UTC if it cannot be found.
#[cfg(not(unix))]
pub fn system_zone() -> TimeZone {
    TimeZone::system()
}
