// The words that announce a secret, and how much a value must look like one after each.
import { matchesOf, type TextRange } from "./mask.ts";
import { wordsOf } from "./plain-words.ts";
import { randomnessOf } from "./randomness.ts";
import { SHAPE, type Shape } from "./shape.ts";

/** The least shape that is masked, by how the value is tied to the word. */
interface Needs {
  /** `password = X`, `--password X` */
  assigned: Shape;
  /** `the password for staging is X` */
  stated: Shape;
  /** Within a few words. */
  near: Shape;
}

export const NEEDS = {
  password: { assigned: SHAPE.words, stated: SHAPE.mixed, near: SHAPE.password },
  secret: { assigned: SHAPE.words, stated: SHAPE.password, near: SHAPE.password },
  /** Parsers and models have tokens too. */
  token: { assigned: SHAPE.mixed, stated: SHAPE.password, near: SHAPE.hash },
  /** Tests pass, and `pwd` is also the working directory. */
  pass: { assigned: SHAPE.mixed, stated: SHAPE.password, near: SHAPE.random },
  /** Words that mostly mean something else, such as "key". */
  vague: { assigned: SHAPE.password, stated: SHAPE.password, near: SHAPE.random },
  login: { assigned: SHAPE.hash, stated: SHAPE.password, near: SHAPE.password },
  /** A password often follows an account's name. So does its id, so a hash is left alone. */
  account: { assigned: SHAPE.random, stated: SHAPE.password, near: SHAPE.password },
} as const satisfies Record<string, Needs>;
export type CueKind = keyof typeof NEEDS;

export interface Cue {
  kind: CueKind;
  /** The whole name that holds the word, such as `--db-password`. */
  name: string;
  start: number;
  end: number;
}

const PASSWORD =
  "p[as]{1,4}wo?r?d|passwort|\\bp/w\\b|pass[ _-]?(?:phrase|code)|access code|mnemonic|(?:seed|recovery) phrase|kennwort|mot de passe|contrase[ñn]a|wachtwoord|l[öo]senord|adgangskode|passord|salasana|has[łl]o|jelsz[óo]|[şŞ]ifre|kata sandi|mật khẩu|парол|κωδικός|סיסמ|كلمة (?:المرور|السر)|رمز عبور|पासवर्ड|รหัสผ่าน|パスワード|暗証番号|密[码碼]|口令|비밀번호|패스워드|비번|암호";
const SECRET = "secret|credential|секрет|密[钥鑰]|秘钥|シークレット";
const TOKEN = "token|bearer|cookie|authorization|токен|ключ|令牌|トークン|キー|토큰|api ?키|schlüssel";
/** These count only as whole words of a name. */
const SHORT =
  "pass|pwd?|psk|mdp|senha|heslo|parola|clave|chave|clé|cred|key|auth|sig|salt|pepper|pin|pat|jwt|log ?in|sign in|user|account|admin|root";
const STEM = new RegExp(`(${PASSWORD}|sudo -S|-SecureString|identified by)|(${SECRET})|(${TOKEN})|${SHORT}`, "gi");

const WHOLE_WORDS: [CueKind, RegExp][] = [
  [
    "password",
    /^(?:pwd?|psk|mdp|senha|heslo|parola|(?!(?:by|com|sur|tres|over|under|sub|multi|encom|low|high|first|second|one|ssh|go|last|ask)pass).{2,12}(?:pass|pwd?))$/,
  ],
  ["secret", /^(?:creds?|clave|(?:api|access|auth|app|license)keys?)$/],
  ["token", /^(?:jwt|pat|pepper)$/],
  ["vague", /^(?:pass|keys?|sig|salt|pin|chave|clé)$/],
  ["login", /^(?:auth|log(?:in)?|sign)$/],
  ["account", /^(?:user(?:name)?s?|accounts?|admin|root)$/],
];
const SECRET_KEY =
  /^(?:api|access|secret|private|account|signing|encryption|master|licen[cs]e|subscription|app|auth|client|service|shared|admin|role|deploy|hmac|jwt)$/;
/** Before the word, these make a key or token that opens nothing. */
const OPEN =
  /^(?:pub|public|publishable|primary|foreign|unique|sort|partition|cache|idempotency|row|object|dedupe?|page|continuation)$/;
/** After the word, these make a name that is about a secret, and holds none. */
const ABOUT =
  /^(?:url|uri|endpoint|path|file|dir|name|id|arn|ref|type|kind|len|length|count|limit|ttl|header|field|prefix|label|error|hint|placeholder|pattern|regex|policy|hash|usage|reset|env|var)s?$/;
/** These say only which one it is. */
const VARIANT =
  /^(?:.|prod|production|dev|test|stag(?:e|ing)|local|live|old|new|base|value|plain|text|raw|string|confirm\w*|stdin|access|key|for|db|admin)$/;
const WORD_BEFORE = /[a-z]+(?= $)/;
/** Most short stems start another word, as in "path" and "passed". */
const RUNS_ON = /^(?!s(?![a-z])|name)[a-z]/;
const IN_FILE_NAME = /^\.[a-z]{1,4}[:#]L?\d/;
const LONGEST_NAME = 48;

/** Whether a word of this kind means little else but a secret. */
export const isOutright = (kind: CueKind): boolean => kind === "password" || kind === "secret" || kind === "token";

/** `before` is the word before it, in the name or in the sentence. */
function kindOfShort(word: string, before: string, name: string): CueKind | undefined {
  if (/^(?:[Pp]ass|pwd|(?:OLD)?PWD|[gs]etPwd)$/.test(name))
    return /^(?:test|check)s?$/.test(before) ? undefined : "pass";
  // Two or three letters turn up in any hash.
  if (name.length > 12 && randomnessOf(name) > name.length / 2) return undefined;
  if (word === "pass" && /_pass|[a-z]Pass|_PASS/.test(name)) return "password";
  if (/^keys?$/.test(word) && (SECRET_KEY.test(before) || /^[A-Z\d_]+_KEY$/.test(name))) return "token";
  return WHOLE_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** The ends of the name that holds a stem. A Russian word has only its ending added. */
function nameAround(text: string, stem: string, index: number): TextRange {
  const letter = /\w/.test(stem) ? /[\w-]/ : /[а-я]/;
  let [start, end] = [index, index + stem.length];
  while (index - start < LONGEST_NAME && letter.test(text.charAt(start - 1))) start -= 1;
  while (end - index < LONGEST_NAME && letter.test(text.charAt(end))) end += 1;
  return [start, end];
}

/** `passwordInput` may be anything, but `DB_PASSWORD_PROD` is a password. */
function kindBefore(rest: string[], kind: CueKind): CueKind | undefined {
  if (rest.every((word) => VARIANT.test(word))) return kind;
  return isOutright(kind) && !rest.some((word) => ABOUT.test(word)) ? "vague" : undefined;
}

const isFolder = (text: string, start: number, end: number): boolean =>
  /[/\\]/.test(text.charAt(end)) && /[/\\]/.test(text.charAt(start - 1));

function cueAt(text: string, { 0: stem, 1: password, 2: secret, 3: token, index }: RegExpExecArray): Cue | undefined {
  const long = password ? "password" : secret ? "secret" : token ? "token" : undefined;
  const next = text.slice(index + stem.length, index + stem.length + 5);
  if (long ? long === "token" && /^[si]/i.test(next) : RUNS_ON.test(next)) return undefined;
  const [start, end] = nameAround(text, stem, index);
  const name = text.slice(start, end);
  const words = wordsOf(name);
  const at = start === index ? 0 : Math.max(0, wordsOf(text.slice(start, index + 2)).length - 1);
  const before = words[at - 1] ?? WORD_BEFORE.exec(text.slice(Math.max(0, start - 16), start).toLowerCase())?.[0] ?? "";
  const named = long ?? kindOfShort(words[at] ?? "", before, name);
  const kind = named && kindBefore(words.slice(at + wordsOf(stem).length), named);
  if (!kind || (OPEN.test(before) && kind !== "password" && kind !== "secret")) return undefined;
  const isInPath = IN_FILE_NAME.test(text.slice(end, end + 8)) || (!isOutright(kind) && isFolder(text, start, end));
  return isInPath ? undefined : { kind, name, start, end };
}

export function findCues(text: string): Cue[] {
  const cues: Cue[] = [];
  for (const match of matchesOf(STEM, text)) {
    const cue = cueAt(text, match);
    if (!cue) continue;
    // In `admin_password` the last word says what the name holds.
    if (cues.at(-1)?.start === cue.start) cues.pop();
    cues.push(cue);
  }
  return cues;
}
