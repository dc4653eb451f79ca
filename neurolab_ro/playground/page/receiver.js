// The browser's end of channel.py. It runs whenever a reply arrives from Python.
const HIDDEN_WAIT = 500; // A page that is not on show looks again after this many milliseconds.
const SECOND_WAIT = 30; // If a reply takes longer than this, one more request is sent ahead of it.
const MAX_UNANSWERED = 2;

export default ({ page, requests }, mailbox, _data, { index }) => {
  const { answers, wait, events } = JSON.parse(mailbox.reply);

  function askIn(milliseconds) {
    mailbox.timer = setTimeout(ask, milliseconds);
  }

  function ask() {
    // A notebook takes a cell off the page when its output is cleared. Training then rests.
    if (!index.find_one(page)?.el.isConnected) {
      askIn(HIDDEN_WAIT);
    } else if (requests.count - answers < MAX_UNANSWERED) {
      mailbox.askedAt = performance.now();
      requests.count += 1;
      askIn(Math.max(wait, SECOND_WAIT));
    }
  }

  clearTimeout(mailbox.timer);
  if (wait !== null) {
    askIn(wait - (performance.now() - (mailbox.askedAt ?? 0)));
  }
  mailbox.document.apply_json_patch({ events: events.map((event) => JSON.parse(event)) });
  if (mailbox.address && mailbox.address !== location.search) {
    history.replaceState(null, "", mailbox.address);
  }
};
