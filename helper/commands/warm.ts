import { type Command, InvalidArgumentError } from "commander";
import type { SessionFacts } from "../../src/basics/session.ts";
import { HOUR, type Milliseconds, MINUTE, SECOND } from "../../src/basics/units.ts";
import { describeWarmEstimate, describeWarmNote, estimateWarm } from "../../src/meter/cache/keep-warm.ts";
import { formatMoment } from "../../src/text/format.ts";
import { pricesOf } from "../claude/spend.ts";
import { existingConfigDirOf } from "../config.ts";
import { withSession } from "../named-session.ts";
import { ownCommand } from "../own-command.ts";
import { print } from "../terminal.ts";
import { planWarm, startWarm, stopWarm } from "../warm/control.ts";
import { WarmFiles } from "../warm/files.ts";

type Wish = Milliseconds | "off" | undefined;

function parseWish(text: string): Wish {
  if (text === "off") return text;
  const [whole, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(text) ?? [];
  if (whole) return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
  throw new InvalidArgumentError("Give a time such as 30m or 1h30m, or off.");
}

async function start(configDir: string, session: SessionFacts, duration: Milliseconds, dryRun: boolean): Promise<void> {
  const plan = planWarm(configDir, session, duration);
  print(describeWarmEstimate(estimateWarm(session, pricesOf(configDir), plan, Date.now())));
  if (dryRun) return;
  await startWarm(configDir, session.id, plan.until);
  print(`Keeping it warm until ${formatMoment(plan.until)}. To stop: ${ownCommand(configDir)} warm ${session.id} off`);
  print("Experimental: it stops at the first ping that misses the cache, and that ping costs a rebuild.");
}

export function define(command: Command): void {
  command
    .argument("<session>", "a session's id or its start")
    .argument("[time]", "how long, such as 30m; or off (default: say how it is going)", parseWish)
    .option("--dry-run", "only say what it would cost")
    .action(async (id: string, wish: Wish, { dryRun = false }: { dryRun?: boolean }) => {
      const configDir = existingConfigDirOf(command);
      const session = await withSession(configDir, id, (found) => found);
      if (typeof wish === "number") return start(configDir, session, wish, dryRun);
      if (wish === "off" && !dryRun) stopWarm(configDir, session.id);
      const note = new WarmFiles(configDir, session.id).readNote();
      print(note ? describeWarmNote(note, Date.now()) : "This session is not being kept warm.");
    });
}
