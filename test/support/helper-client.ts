import { request } from "node:http";
import { Transcript } from "./transcript.ts";

/** One request to a server that `Machine.serve` started, with its headers as given. Null leaves one out. */
export function send(server, path, { method = "POST", headers = {}, body = "" } = {}) {
  const all = { origin: server.origin, authorization: `Bearer ${server.secret}`, ...headers };
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port: server.port, path, method, headers: given, agent: false })
      .on("response", async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const isJson = response.headers["content-type"] === "application/json";
        resolve({ status: response.statusCode, headers: response.headers, text, json: isJson && JSON.parse(text) });
      })
      .on("upgrade", (response, socket) => (socket.destroy(), resolve({ status: response.statusCode })))
      .on("error", reject)
      .end(body);
  });
}

/** Asks as the page does. */
export const ask = (server, name, input = {}, headers = {}) =>
  send(server, `/api/${name}`, { body: JSON.stringify(input), headers });

/** A session in the machine's project, whose last request was `age` milliseconds ago. */
export function savedSession(machine, { id = "abc-123", age = 0, prompt = "Fix the cart total", ...more } = {}) {
  const session = new Transcript({ id, cwd: machine.project, at: Date.now() - age - 2000, ...more });
  session.prompt(prompt).reply("The total ignores quantity.", { input: 3, write: 20_000, read: 80_000, output: 100 });
  machine.write(session.path, session.takeNew());
  return session;
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
