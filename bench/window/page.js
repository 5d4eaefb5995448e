// Runs in the page before the app: the bridge that the preload would give it, and a stopwatch.
{
  const socket = new WebSocket(`ws://${location.host}/${location.hash.slice(2)}`);
  const connected = new Promise((resolve) => socket.addEventListener('open', resolve));
  const waiting = new Map();
  const listeners = [];
  let lastId = 0;
  socket.addEventListener('message', ({ data }) => {
    const { id, reply, event } = JSON.parse(data, (_, value) =>
      value?.$map ? new Map(value.$map) : value?.$bytes ? Uint8Array.from(value.$bytes) : value,
    );
    if (event) for (const listener of listeners) listener(event);
    else waiting.get(id)(reply);
    waiting.delete(id);
  });
  window.slotkeeper = {
    call(name, args, job) {
      const id = ++lastId;
      void connected.then(() => socket.send(JSON.stringify({ id, name, args, job })));
      return new Promise((resolve) => waiting.set(id, resolve));
    },
    listen: (listener) => listeners.push(listener),
  };

  const painted = () =>
    new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, { priority: 'user-blocking' })));
  const textOf = (element) => (element instanceof HTMLInputElement ? element.value : element.textContent);

  /** Whether rows with content cover the list from its top to its bottom. */
  function isFilled(list) {
    const view = list.getBoundingClientRect();
    const rows = [...list.querySelectorAll('.row:not([aria-hidden])')].map((row) => row.getBoundingClientRect());
    const covered = rows.map(({ top, bottom }) => Math.max(0, Math.min(bottom, view.bottom) - Math.max(top, view.top)));
    return covered.reduce((sum, height) => sum + height, 0) >= view.height - 1;
  }

  function holds({ selector, text = '', gone = false, filled }) {
    const found = [...document.querySelectorAll(selector)].find((element) => textOf(element).includes(text));
    return gone ? !found : found !== undefined && (!filled || isFilled(found));
  }

  window.stopwatch = {
    /** Milliseconds since the page began to load. */
    firstGameRow: new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('.game-row time')) return;
        observer.disconnect();
        void painted().then(() => resolve(performance.now()));
      });
      observer.observe(document, { subtree: true, childList: true });
    }),

    /** Times from the next `event` to the first painted frame in which all `goals` hold. */
    arm(event, goals) {
      let start;
      const done = new AbortController();
      const options = { capture: true, passive: true, signal: done.signal };
      this.result = new Promise((resolve, reject) => {
        const observer = new MutationObserver(check);
        const timeout = setTimeout(() => reject(new Error(`Never shown: ${JSON.stringify(goals)}`)), 40_000);
        function check() {
          if (start === undefined || done.signal.aborted || !goals.every(holds)) return;
          done.abort();
          observer.disconnect();
          clearTimeout(timeout);
          void painted().then(() => resolve(performance.now() - start));
        }
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        addEventListener(event, ({ timeStamp }) => (start ??= timeStamp), options);
        for (const type of ['scroll', 'input']) addEventListener(type, check, options);
      });
    },

    /** Resolves once no call is under way and nothing is left to paint. */
    async idle() {
      for (let calm = 0; calm < 2; calm = waiting.size ? 0 : calm + 1) await painted();
    },
  };
}
