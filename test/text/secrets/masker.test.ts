import fc from "fast-check";
import { expect, test } from "vitest";
import { MASK } from "../../../src/text/secrets/mask.ts";
import { Masker, maskSecrets } from "../../../src/text/secrets/masker.ts";
import { forAll } from "../../support/runs.ts";
import { awsKey, BASE62, drawn, filled, hex, LOOK_ALIKES, SECRET_FORMS, shows } from "./samples.ts";

// A random value now and then reads as words, so these count misses among fixed samples.
const SEED = 1;
const missed = (values, around) => values.filter((value) => shows(maskSecrets(around(value)), value));

test.each(SECRET_FORMS)("masks %j", (form) => {
  const samples = fc.sample(filled(form), { numRuns: 20, seed: SEED });
  expect(
    samples.map(({ text, value }) => [maskSecrets(text), value]).filter(([masked, value]) => shows(masked, value)),
  ).toEqual([]);
});

test.each(LOOK_ALIKES)("leaves %j alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test.each([
  ["aws configure set aws_secret_access_key %", 0],
  ["export AWS_SECRET_ACCESS_KEY=%", 0],
  ['"SecretAccessKey": "%",', 0],
  ["the secret key is %", 0],
  ["try %", 5],
])("of 1,000 AWS keys in %j, at most %i show", (form, most) => {
  const keys = fc.sample(awsKey, { numRuns: 1000, seed: SEED });
  expect(missed(keys, (key) => form.replace("%", key)).length).toBeLessThanOrEqual(most);
});

test("a generated password is masked whatever punctuation it holds, but for a few", () => {
  const passwords = fc.sample(drawn(`${BASE62}!@#$%^&*()-_=+[]{};:,.<>?/|~`, 16), { numRuns: 1000, seed: SEED });
  expect(missed(passwords, (password) => `"password": "${password}"`).length).toBeLessThanOrEqual(10);
});

test.each([
  ["**Password:** `%`.", "Otter-12345"],
  ["| User | Password |\n|---|---|\n| demo | % |", "hunter2"],
  ["| User | Password |\r\n|---|---|\r\n| demo | % |\r\n", "hunter2"],
  ["(the password is %).", "hunter2"],
  ["creds: admin/%", "hunter2"],
  ["Server=db;Password=%;Encrypt=true", "hunter"],
  ["here you go: %", "Otter!12345"],
  ["PIN: %", "4821"],
  ["use % for it", `sbp${"_"}${"0f3a9c1e".repeat(5)}`],
  ["TOKEN=% next", "0f3a9c1e".repeat(400)],
])("masks the value in %j and nothing else", (form, value) => {
  expect(maskSecrets(form.replace("%", value))).toBe(form.replace("%", MASK));
});

test("hashes and ids survive wherever nothing calls them a secret", () => {
  const id = fc.oneof(hex(7), hex(32), hex(40), hex(64), fc.uuid(), fc.ulid());
  const form = fc.constantFrom(
    "%",
    "revert %.",
    "/tmp/run-%/out.log",
    "user % is gone",
    "the token fix is commit %",
    "| % | done |",
  );
  forAll(id, form, (value, around) => {
    fc.pre(!around.startsWith("user") || value.length > 26);
    expect(maskSecrets(around.replace("%", value))).toContain(value);
  });
});

const line = fc.oneof(
  fc.constantFrom(...SECRET_FORMS).chain((form) => filled(form).map(({ text }) => text)),
  fc.constantFrom(...LOOK_ALIKES, MASK),
  fc.string(),
);
const jumble = fc
  .tuple(fc.array(line, { maxLength: 8 }), fc.constantFrom(" ", "\n", "", ":", '"'))
  .map(([lines, joint]) => lines.join(joint));

test("masking twice changes nothing, and only takes text away", () => {
  forAll(jumble, (text) => {
    const masked = maskSecrets(text);
    expect(maskSecrets(masked)).toBe(masked);
    let at = 0;
    for (const kept of masked.split(MASK)) {
      at = text.indexOf(kept, at);
      expect(at).toBeGreaterThanOrEqual(0);
      at += kept.length;
    }
  });
});

test("the lines around a secret don't hide it", () => {
  const secret = fc
    .constantFrom(...SECRET_FORMS)
    .chain(filled)
    .filter(({ text, value }) => !shows(maskSecrets(text), value));
  const other = fc.constantFrom(...LOOK_ALIKES);
  forAll(other, secret, other, (before, { text, value }, after) => {
    expect(shows(maskSecrets(`${before}\n\n${text}\n\n${after}`), value)).toBe(false);
  });
});

const HASH = "0f3a9c1e".repeat(5);

test.each([
  ["pass show forge/deploy", "swordfish", MASK],
  ["op read op://shop/db/login", HASH, MASK],
  ["gh auth token", HASH, MASK],
  ["printenv MAPS_API_KEY", HASH, MASK],
  ["/home/dev/.maps-token", `1\t${HASH}`, `1\t${MASK}`],
  ["git commit -qm 'Fix the token' && git rev-parse HEAD", HASH, HASH],
  ["ls secrets", "README.md\nproduction", "README.md\nproduction"],
  ["cat .env.example", "REGION=us-east-1", "REGION=us-east-1"],
])("what %j prints", (origin, output, masked) => {
  expect(new Masker().maskBlocks(output, origin)).toBe(masked);
});
