import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type EpochMs, MINUTE } from "../../src/basics/units.ts";
import { HELPER_FILES } from "../../src/transcript/paths.ts";
import { attempt } from "../files/best-effort.ts";
import { replaceFile } from "../files/replace-file.ts";
import { Failure } from "../terminal.ts";

const VERSION = 1;
const TICKET_LIFETIME = 5 * MINUTE;
const SecretFile = v.pipe(
  v.string(),
  v.trim(),
  v.parseJson(),
  v.object({ version: v.literal(VERSION), secret: v.pipe(v.string(), v.regex(/^[\w-]{32,}$/)) }),
);

const newKey = (): string => randomBytes(32).toString("base64url");
const digestOf = (key: string): Buffer => createHash("sha256").update(key).digest();
const isSame = (a: string, b: string): boolean => timingSafeEqual(digestOf(a), digestOf(b));

/** Where the folder is missing or read-only, as in a container, the secret holds for this run alone. */
function createSecret(path: string): string {
  const secret = newKey();
  // A mistyped config folder is not created.
  if (existsSync(join(path, "../..")))
    attempt(() => replaceFile(path, `${JSON.stringify({ version: VERSION, secret })}\n`, { mode: 0o600 }));
  return secret;
}

/** The secret is stored, so that an installed app stays connected. The file is not on the allow-list, so no page reads it. */
export function loadSecret(configDir: string): string {
  const path = join(configDir, HELPER_FILES, "secret.json");
  if (!existsSync(path)) return createSecret(path);
  const file = v.safeParse(SecretFile, readFileSync(path, "utf8"));
  if (file.success) return file.output.secret;
  throw new Failure(`${path} is damaged or from a newer Loadline. Update Loadline, or delete it to get a new secret.`);
}

/** Who may use the server. */
export class Keys {
  readonly secret: string;
  #ticket: { key: string; until: EpochMs } | null = null;

  constructor(secret: string) {
    this.secret = secret;
  }

  isSecret(key: string): boolean {
    return isSame(key, this.secret);
  }

  /** Other users can read the browser's command line, so the link that opens it has a key that buys the secret once. */
  issueTicket(): string {
    this.#ticket = { key: newKey(), until: Date.now() + TICKET_LIFETIME };
    return this.#ticket.key;
  }

  redeemTicket(key: string): boolean {
    if (!this.#ticket || Date.now() > this.#ticket.until || !isSame(key, this.#ticket.key)) return false;
    this.#ticket = null;
    return true;
  }
}
