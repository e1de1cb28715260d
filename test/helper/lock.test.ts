import { readdirSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { withLock } from "../../helper/files/lock.ts";
import { machine } from "../support/each-machine.ts";

function abandonedLock() {
  const lock = machine.write("loadline/a.lock", "");
  utimesSync(lock, 1, 1);
  return lock;
}

it("takes over an abandoned lock, even from a process that ended while doing so", () => {
  const lock = abandonedLock();
  utimesSync(machine.write(`${lock}.lock`, ""), 1, 1);
  expect([withLock(lock, 20_000, () => "had a turn"), readdirSync(dirname(lock))]).toEqual(["had a turn", []]);
});

it("leaves an abandoned lock to another process that has just taken it over", () => {
  const [lock, start] = [abandonedLock(), Date.now()];
  let readings = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => {
    // The third reading comes between looking at the lock and removing it.
    if ((readings += 1) === 3) utimesSync(lock, start / 1000, start / 1000);
    return start + readings;
  });
  onTestFinished(() => clock.mockRestore());
  expect(withLock(lock, 20, () => "had a turn")).toBeUndefined();
});
