//! Whether each host is installed, hooked, and able to run its hooks.

use mow_core::{
    Fleet, Timestamp,
    fleet::Host,
    setup::{Hooks, ScriptAge},
    time,
};
use mow_store::{
    Machine,
    program::{on_path, quoted},
};

use super::Finding;
use crate::{
    Context,
    commands::setup::{SettingsFile, checks, hosts, local_settings},
    failure::Failure,
};

const OUT_OF_DATE: &str = "out of date, and may disturb an agent wherever mow is missing";

pub(super) fn own_path() -> Finding {
    let own = std::env::current_exe().unwrap_or_default();
    let folder = own.parent().unwrap_or(&own).display().to_string();
    match on_path("mow") {
        Some(path) => Finding::Good(format!("on PATH, at {}", path.display())),
        None => Finding::Bad("not on PATH".to_owned(), format!("export PATH={}:\"$PATH\"", quoted(&folder))),
    }
}

/// A host that is not installed has no finding.
pub(super) fn check(host: Host, machine: &Machine, fleet: &Fleet, context: &Context) -> Vec<Finding> {
    let version = checks::printed_version(host);
    let hooks = Hooks::new(host).for_version(&|| version.clone());
    let folder = machine.settings_folder(host).unwrap_or_default();
    let last_report = machine.last_report(host);
    let installed = match (on_path(host.name()), folder.is_dir()) {
        (Some(_), _) => "installed",
        (None, true) => "has settings but is not on PATH",
        (None, false) if last_report.is_none() => return Vec::new(),
        (None, false) => "not on PATH",
    };
    let reported = match last_report {
        Some(at) => format!("last reported {} ago", mow_render::duration(time::since(at, Timestamp::now()))),
        None => "has not reported yet".to_owned(),
    };
    let setup = format!("mow setup --write --user --host {host}");
    let repair = format!("repair that file, then run: {setup}");
    let file = match SettingsFile::read(folder.join(hooks.file())) {
        Ok(file) => file,
        Err(Failure::Message(cause)) => return vec![Finding::Bad(cause, repair)],
        Err(_) => return vec![Finding::Unused(installed.to_owned())],
    };

    let project = context.project();
    let local = local_settings(&project, host).ok().filter(|local| hooks.are_in(&local.text));
    let lacks = |what: &str| Finding::Bad(format!("{installed}, {what}; {reported}"), setup.clone());
    let mut findings = Vec::from_iter(match (hooks.add_to(&file.text), hooks.script_age(&file.text)) {
        (Err(problem), _) => Some(Finding::Bad(format!("{}: {problem}", file.path.display()), repair)),
        (_, Some(ScriptAge::Older)) => Some(lacks("but its plugin is older than this mow")),
        (_, Some(ScriptAge::Newer)) => {
            Some(Finding::Bad("its plugin is newer than this mow".to_owned(), "update mow".to_owned()))
        }
        (Ok(whole), _) if whole == file.text => None,
        // A plugin depends on its host's version, which a busy host may not have said in time.
        (_, Some(ScriptAge::Current)) if version.is_empty() => None,
        _ if hooks.are_in(&file.text) => Some(lacks(&format!("but its hooks are {OUT_OF_DATE}"))),
        _ if local.is_some() => Some(lacks("hooked in this project alone")),
        _ => Some(lacks("not hooked")),
    });
    let is_missing = |hooks: &Hooks| {
        let text = SettingsFile::read(folder.join(hooks.file())).map(|file| file.text).unwrap_or_default();
        hooks.add_to(&text).is_ok_and(|whole| whole != text)
    };
    if let Some(missing) = hooks.in_each_file().skip(1).find(is_missing).filter(|_| findings.is_empty()) {
        findings.push(lacks(&format!("but {} is missing or out of date", missing.file())));
    }
    if let Some(local) = local.filter(|local| hooks.add_to(&local.text).is_ok_and(|renewed| renewed != local.text)) {
        let problem = format!("the hooks in {} are {OUT_OF_DATE}", local.path.display());
        findings.push(Finding::Bad(problem, "mow setup --write".to_owned()));
    }
    if let Some(cause) = hooks.commands_in(&file.text).iter().find_map(|command| checks::try_hook(command).err()) {
        let problem = format!("its hook fails when the host is started with a short PATH: {cause}");
        findings.push(Finding::Bad(problem, format!("{setup}, and give mow's whole path in any hook that you wrote")));
    }
    let mut cautions = Vec::new();
    for obstacle in checks::obstacles(host, &version, &file.path, project.main_checkout().or(Some(&context.cwd))) {
        match obstacle.fix {
            Some(fix) => findings.push(Finding::Bad(obstacle.problem, fix)),
            None => cautions.push(Finding::Unused(obstacle.problem)),
        }
    }
    if findings.is_empty() {
        let needs_restart = last_report.is_none() && hosts::may_be_running(host, machine, fleet);
        let next_step = if needs_restart { ". Restart it if it ran before set-up" } else { "" };
        findings.push(Finding::Good(format!("{installed}, hooked, {reported}{next_step}")));
    }
    findings.extend(cautions);
    findings
}
