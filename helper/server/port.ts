/** Fixed, since the browser ties the folder grant, history and the installed app to the address. */
export const DEFAULT_PORT = 5623;
export const LOOPBACK = "127.0.0.1";
