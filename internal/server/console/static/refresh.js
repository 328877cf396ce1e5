// Keeping what is shown in step with the server.

/**
 * Calls step again and again, one call at a time, until the signal ends. It rests for
 * as many milliseconds as step gives, and for as long as the tab is hidden.
 * @param {AbortSignal} signal @param {() => Promise<number>} step
 * @returns {() => void} Brings the next call forward to now.
 */
export function repeat(signal, step) {
  let wake = () => {};
  document.addEventListener("visibilitychange", () => wake(), { signal });
  signal.addEventListener("abort", () => wake());
  (async () => {
    while (!signal.aborted) {
      const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
      const rest = await step();
      const timer = rest < Infinity && !document.hidden ? setTimeout(wake, rest) : undefined;
      await woken;
      clearTimeout(timer);
    }
  })();
  return () => wake();
}
