// The browser's end of channel.py. It runs whenever a reply arrives from Python.
const HIDDEN_WAIT = 500; // A page that is not on show looks again after this many milliseconds.

export default ({ page }, mailbox, _data, { index }) => {
  const [, milliseconds, patch] = JSON.parse(mailbox.reply);

  function askAgain() {
    // A notebook takes a cell off the page when its output is cleared. Training then rests.
    if (index.find_one(page)?.el.isConnected) {
      mailbox.request += 1;
    } else {
      mailbox.timer = setTimeout(askAgain, HIDDEN_WAIT);
    }
  }

  clearTimeout(mailbox.timer);
  if (milliseconds !== null) {
    mailbox.timer = setTimeout(askAgain, milliseconds);
  }
  mailbox.document.apply_json_patch(patch);
  if (mailbox.address && mailbox.address !== location.search) {
    history.replaceState(null, "", mailbox.address);
  }
};
