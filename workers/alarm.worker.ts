// Answers at the moment that it was last sent. A worker's timers are not throttled when its page is hidden.
import type { EpochMs, Timer } from "../src/model/units.ts";

let timer: Timer;

addEventListener("message", (event: MessageEvent<EpochMs>) => {
  clearTimeout(timer);
  timer = setTimeout(() => postMessage(null), event.data - Date.now());
});
