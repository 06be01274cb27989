//! A route of one's own. It prints each alert once, and after a restart it first prints those that it has missed.

use std::io::Write;

use mow_store::{Delivery, Dispatcher, Machine, Notice, RouteOptions};

fn page(notice: &Notice) -> Delivery {
    match writeln!(std::io::stdout(), "{}: {}", notice.headline().escape_debug(), notice.detail().escape_debug()) {
        Ok(()) => Delivery::Delivered,
        Err(error) => Delivery::Retry(error.to_string()),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut dispatcher = Dispatcher::new(&Machine::from_env());
    dispatcher.add(RouteOptions::new("example pager"), page)?;
    for update in dispatcher.watch()? {
        dispatcher.take(&update);
    }
    Ok(())
}
