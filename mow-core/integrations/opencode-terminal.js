import { sender } from './send.js';

/** @typedef {{ ui: { router: { current(): { sessionID?: string } }, tabs: { list(): { sessionID: string, busy: boolean }[] } } }} Context */

const LOOK_MS = 100;
/** The service may tell of a new session only after this has, so the news goes out again at these looks after a change. */
const TOLD_AT_LOOKS = [0, 3, 10, 30];

/** It runs in each terminal of OpenCode 2, and tells which session that shows. The service cannot know. */
export default {
  id: 'mow',
  /** @param {Context} context */
  setup({ ui }) {
    const { send } = sender();
    let [view, looks] = ['', 0];
    const look = () => {
      const id = ui.router.current().sessionID;
      const now = `${id} ${ui.tabs.list().find((tab) => tab.sessionID === id)?.busy}`;
      looks = now === view ? looks + 1 : 0;
      view = now;
      if (id && TOLD_AT_LOOKS.includes(looks)) send({ type: 'viewed', session_id: id });
    };
    const timer = setInterval(() => {
      try {
        look();
      } catch {
        // No error of mow's may reach OpenCode. The row then only lacks its pane.
      }
    }, LOOK_MS);
    return () => clearInterval(timer);
  },
};
