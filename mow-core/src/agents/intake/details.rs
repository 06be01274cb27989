//! Gathers all that is kept of an agent.

use super::{keeping::text_name, store::Store};
use crate::agents::{
    list::{Agent, Details},
    reports::WholeText,
    sessions::Work,
};

/// Returns the stored work of the agent with this id.
pub fn read_work(store: &impl Store, id: &str) -> Work {
    Work::from_stored(store.kept(id, Work::NAME).as_deref())
}

/// Returns the details of an agent of this machine, from its row as a survey has just made it.
pub fn read_details(store: &impl Store, agent: Agent) -> Details {
    let read = |session: &str, key| WholeText::from_stored(&store.kept(session, &text_name(key))?);
    let reply = store.get(agent.id()).and_then(|session| read(agent.id(), session.work.reply?));
    let work = read_work(store, agent.id());
    Details::new(agent, |place| read(&place.session, place.key), reply, &work)
}
