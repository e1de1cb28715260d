// Places that hold a secret with no word to say so: addresses, headers and the options of commands.
import { matchesOf, type TextRange } from "./mask.ts";
import { isChosenLiteral } from "./plain-words.ts";
import { SHAPE, type Shape, shapeOf } from "./shape.ts";

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|(?!-)([^\s"'\x60]{1,200}))`;
const after = (start: RegExp): RegExp => new RegExp(start.source + ARGUMENT, "dg");
/** A backslash carries the command on to the next line. */
const optionOf = (program: RegExp, option: RegExp): RegExp =>
  after(new RegExp(String.raw`\b(?:${program.source})\b(?:[^\n|;&]|(?<=\\)\n){0,200}?\s${option.source}`));

/** The value is the last group that matched. It is masked if it has at least the shape given. */
const PLACES: [RegExp, Shape][] = [
  // The user part of an address, and the same without a scheme, where starting from the rare `@` is quicker.
  [/:\/\/[^\s:/"']{0,200}:([^\s/"'`]{1,200})@/dg, SHAPE.words],
  [/:\/\/[^\s:/@"']{0,200}:(?!\d+[/?])([^\s@"'`]{1,200})@/dg, SHAPE.words],
  [/:\/\/([^\s:@"'`]{16,200})(?::[\w-]{0,40})?@/dg, SHAPE.hash],
  [/@(?<=\w:([^\s:"'`]{3,100})@)(?:tcp|unix)\(/dg, SHAPE.words],
  [/@(?<=[\s"'=:][a-z]\w{1,30}[:/]([^\s:/"'`]{8,100})@)[a-z/]/dg, SHAPE.password],
  [/\/(?:webhooks?|hooks?|hooks\.slack\.com)\/(?:[\w@-]{1,80}\/){0,4}([\w-]{20,200})(?![\w/.-])/dg, SHAPE.hash],
  [
    /\b[Aa]uthorization\\?["']?[:=,] ?\\?["']?(?:[A-Z][A-Za-z-]{2,12}|token|bearer|basic) ([\w.~+/=-]{8,})/dg,
    SHAPE.words,
  ],
  [/\b(?:[Cc]ookie["']?:|--cookie) ?["']?([\w.-]{1,60}=[^\n"'`]{8,4000})/dg, SHAPE.harmless],
  [/\b(?:PIN|[Pp]in)(?: code)?(?: is|:| ?=)[ *"]{0,4}(\d{4,12})\b/dg, SHAPE.words],
  // A line of .pgpass.
  [/^(?:[ \d]{1,8}[→\t])?[\w.*-]{1,100}:(?:[56]\d{3}|\*):[\w*-]{1,64}:[\w*-]{1,64}:(\S{3,200})$/dgm, SHAPE.words],
  // An account and its password.
  [/\bcurl\b[^|;]{0,300}? (?:-[a-zA-Z]{0,4}u|--user)[ =]?["']?[^\s:]{0,100}:([^\s"'`]{1,200})/dg, SHAPE.words],
  [/ (?:-[uUa]|--user|--auth)[ =]["']?[\w.@\\-]{1,100}[:%]([^\s"'`]{1,200})/dg, SHAPE.mixed],
  [/ (?:-u|--user)[ =]?["']?([^\s:"']{16,200}):/dg, SHAPE.hash],
  [after(/@[\w-]{1,60}\.[a-z.]{2,12}["'`*]{0,2}(?: ?[/|:,] ?| and | )/), SHAPE.password],
  // Programs whose short option for a password is known, then any program's.
  [optionOf(/mysql\w{0,8}|mariadb|7z[az]?|rar|unrar/, /-p/), SHAPE.words],
  [optionOf(/login|mongo\w{0,8}/, /-p ?/), SHAPE.words],
  [after(/\bsshpass -p ?/), SHAPE.words],
  [optionOf(/redis-cli/, /-a /), SHAPE.words],
  [optionOf(/ldap\w{3,8}/, /-w /), SHAPE.words],
  [optionOf(/sqlcmd|bcp|zip|unzip|mosquitto_\w{3}|ssh-keygen/, /-[PN] ?/), SHAPE.words],
  [optionOf(/gh secret set/, /(?:-b|--body)[ =]/), SHAPE.words],
  [optionOf(/curl/, /-[a-zA-Z]{0,4}b /), SHAPE.harmless],
  [after(/ (?:-[pPwa]|-pw|\/p:|p:) ?/), SHAPE.password],
  [after(/ -k /), SHAPE.hash],
  [
    new RegExp(
      String.raw`\b(?:echo|printf) (?:-n |'%s(?:\\n)?' )?${ARGUMENT} ?\| ?(?:sudo -\w?S|[^\n|;&]{0,100}(?:passwd|-stdin))`,
      "dg",
    ),
    SHAPE.words,
  ],
];

function isSecret(value: string, least: Shape): boolean {
  // A slash makes no path of a value in such a place.
  const shape = shapeOf(least === SHAPE.words ? value.replaceAll("/", "") : value, true);
  if (least === SHAPE.harmless) return /=[\w%.+/-]{8}/.test(value);
  if (shape === SHAPE.words) return least === SHAPE.words && isChosenLiteral(value);
  // `git log -p` and the like take a hash.
  if (shape === SHAPE.hash && least === SHAPE.password) return false;
  return shape >= least;
}

export const findInPlaces = (text: string): TextRange[] =>
  PLACES.flatMap(([place, least]) =>
    matchesOf(place, text)
      .map(({ indices }): TextRange => indices?.findLast(Boolean) ?? [0, 0])
      .filter((span) => isSecret(text.slice(...span), least)),
  );
