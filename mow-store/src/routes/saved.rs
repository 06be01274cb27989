//! The routes that the person has added. `machine/routes_file.rs` has their format.

use std::time::Duration;

use crate::{
    Error,
    delivery::{RouteOptions, Sharing},
    machine::{
        LOCK_TIMEOUT, Machine, OpenFile,
        routes_file::{RoutesFile, SavedRoute},
    },
};

impl SavedRoute {
    /// Returns how a dispatcher treats it. Its record goes with its URL too, so a new address is sent nothing old.
    pub fn options(&self) -> RouteOptions {
        let options = RouteOptions::new(&self.name).on(self.on.iter().copied());
        options.after(Duration::from_millis(self.after_ms)).shared_as(&self.record(), Sharing::Once)
    }

    fn record(&self) -> String {
        format!("web {} {}", self.name, self.url)
    }
}

/// The routes that the person has added.
#[derive(Debug)]
pub struct SavedRoutes {
    machine: Machine,
    file: RoutesFile,
}

impl SavedRoutes {
    /// Returns the routes of this machine's user.
    pub fn of(machine: &Machine) -> Self {
        Self { machine: machine.clone(), file: RoutesFile::beside(&machine.config_file(), machine.state_folder()) }
    }

    /// Reads them all as the file has them now.
    pub fn read(&self) -> Result<Vec<SavedRoute>, Error> {
        self.file.read()
    }

    /// Returns the routes that are in force: those in the file, or else the last ones that could be read.
    pub fn in_force(&self) -> Result<Vec<SavedRoute>, Error> {
        self.file.in_force()
    }

    /// Saves a route, in place of any of that name. It owes the alerts that fall due from now on.
    pub fn add(&self, route: SavedRoute) -> Result<(), Error> {
        self.machine.route(&route.record())?;
        self.change(|routes| {
            routes.retain(|other| other.name != route.name);
            routes.push(route);
        })
    }

    /// Removes a route, and says whether it was there.
    pub fn remove(&self, name: &str) -> Result<bool, Error> {
        self.change(|routes| routes.extract_if(.., |route| route.name == name).count() > 0)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Vec<SavedRoute>) -> T) -> Result<T, Error> {
        let _turn = OpenFile::lock(&self.machine.state_folder().join("routes.lock"), LOCK_TIMEOUT)?;
        let mut routes = self.read()?;
        let result = change(&mut routes);
        self.file.write(routes)?;
        Ok(result)
    }
}
