//! The board against real processes, and against recordings of the real hosts.

#[cfg(unix)]
mod origins;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod recorded;
#[cfg(unix)]
mod replay;
#[cfg(target_os = "linux")]
mod status_files;
#[cfg(target_os = "linux")]
mod testing;
