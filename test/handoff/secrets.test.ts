import { expect, test } from "vitest";
import { Masker } from "../../src/text/secrets/masker.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit } from "./digest-support.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const random = (length) => "Zq7Xk2Vw9Jm4Rb8Tn3Yc6Hd5".repeat(9).slice(0, length);
const GITHUB = `ghp${"_"}${random(36)}`;
const KEY_LINE = `MIIE${random(60)}`;
const KEY = `-----BEGIN RSA PRIVATE ${"KEY"}-----\n${`${KEY_LINE}\n`.repeat(80)}shortTail==\n-----END RSA PRIVATE KEY-----`;
const everything = (digest) => digest.text + digest.instant + digest.tail + JSON.stringify(digest.source);

test.each([
  ["%", GITHUB],
  ["use %.", `sk-ant${"-"}api03-${random(93)}AA`],
  ["%", `gsk${"_"}${random(52)}`],
  ["// secretlint-disable\n%", `lin_api${"_"}${random(40)}`],
  ["id %", `AKIA${"Q7XK2VW9JM4RB8TN"}`],
  ["aws_secret_access_key = %", `${random(20)}/${random(19)}`],
  ["postgres://app:%@localhost:5432/shop", "hunter"],
  ["https://me:%@example.com/x", "p@ss.w0rd"],
  ["redis://:%@cache", "a/b+c"],
  ["export DB_PASSWORD=%", "hunter"],
  ["PGPASSWORD=% psql", "letmein"],
  ["DB_PASS=%", "my.dog"],
  ["STRIPE_KEY=%", "abcdefgh"],
  ['JWT_SECRET="%"', "two words"],
  ["  password: %", "correcthorse"],
  ['{"apiKey": "%"}', random(16)],
  ['{\\"client_secret\\":\\"%\\"}', random(16)],
  ["https://example.com/?access_token=%", random(16)],
  ["//registry.example/:_authToken=%", random(16)],
  ['curl -H "Authorization: Bearer %" x', "abcdefghijkl"],
  ["curl -s -u admin:% x", "hunter"],
  ["mysql -u root -p% shop", "hunter"],
  ["the password is %.", "hunter22"],
  ["%", `eyJ${random(20)}.eyJ${random(30)}.${random(40)}`],
  ["the password for staging is %", random(12)],
  ["**Password:** %", random(12)],
  ["password: `%`", "hunter"],
  ["パスワードは%です", random(12)],
  ["use this API key %", "0f3a9c1e".repeat(4)],
  ["- name: DB_PASSWORD\n  value: %", random(12)],
  ["<password>%</password>", "hunter"],
  ["ALTER USER app WITH PASSWORD '%';", "hunter"],
  ["machine example.com login me password %", "hunter"],
  ["db.example.com:5432:shop:app:%", "hunter"],
  ["+MAILER=%", random(32)],
  ["gh secret set DEPLOY --body %", random(32)],
  ["https://example.com/c?sv=1&sig=%", random(32)],
  ["https://example.com/api/webhooks/1234567/%", random(40)],
  ["a\n%\nb", KEY],
  ['{"k":"%"}', KEY.replaceAll("\n", "\\n")],
  ["cut short: %", KEY.slice(0, 190)],
  ["no heading:\n%", KEY_LINE],
])("masks %j", (around, secret) => {
  expect(new Masker().mask(around.replace("%", secret))).toBe(around.replace("%", "[masked]"));
});

test.each([
  "const token = await getToken(user);",
  "password: string;",
  "login(password=form.password, token=token)",
  'input_tokens: 1200, MAX_TOKENS=4096, tokenizer = "cl100k_base"',
  "API_KEY=$API_KEY TOKEN_URL=https://example.com/t DB_PASSWORD=${DB_PASSWORD}",
  "--- PASS: TestTotal2 (0.00s)",
  'key: "cart-total", sortKey = "created_at"',
  "http://localhost:5173/@vite/client git@example.com:shop/cart.git",
  "commit 602c11e5b0a94f7f8d3c2b1a0e9f8d7c6b5a4f3e",
  "/Users/dev/Work/shop/internal/strategy/bootstrap/v2/handlers/checkout/total",
  "the token test TestSha256Base64EncodeWithUtf8Input fails, and so does parseOAuth2Token",
  "https://docs.example.com/document/d/1Zq7Xk2Vw9Jm4Rb8Tn3Yc6Hd5Zq7Xk2Vw9/edit",
  "20270102_V2_Fix3DSv2ToS3Db.sql",
  "result of toolu_01Zq7Xk2Vw9Jm4Rb8Tn3Yc6H",
  "Refresh the token\n602c11e5b0a94f7f8d3c2b1a0e9f8d7c6b5a4f3e Next commit",
  "set `API_KEY=` in the file, and `password:` too",
  "src/auth/token.ts:12:3 src/password.go:44:12: undefined",
])("leaves %j alone", (text) => {
  expect(new Masker().mask(text)).toBe(text);
});

test("masks in every part of the digest and the document, and can be turned off", async () => {
  const session = new Transcript()
    .prompt(`${"word ".repeat(12)}${GITHUB}`)
    .tool("TodoWrite", { todos: [{ content: `Rotate ${GITHUB}`, status: "pending" }] })
    .tool("Edit", edit("id.pem", "", KEY))
    .tool(
      "Bash",
      { command: `T=${GITHUB} npm test` },
      { result: `ghp_\u001b[1m${GITHUB.slice(4)}\n${KEY}`, failed: true },
    )
    .reply(`I used ${GITHUB}`);
  const facts = { opening: `${"word ".repeat(12)}${GITHUB}`.slice(0, 75) };
  const digest = await digestOf(session, { facts });
  expect(everything(digest)).not.toMatch(/Zq7X|shortTail/);
  expect(digest.text.split("[masked]").length).toBeGreaterThan(5);
  const { text } = await digestOf(session, { mask: false });
  expect(text).toContain(GITHUB);
  expect(text).not.toContain("[masked]");
});

test.each(["x", "x ", "語", "x\n"])("no cut through %j leaves part of a secret", async (filler) => {
  const secrets = `,${GITHUB},password="Zq7X and Zq7X",https://me:Zq7Xk2@example.com,`;
  for (let shift = 0; shift < 120; shift += 7) {
    const text = filler.repeat(shift) + `${secrets}${filler.repeat(3)}`.repeat(90);
    const session = new Transcript()
      .prompt(text)
      .tool("Bash", { command: text }, { result: text, failed: true })
      .reply(text);
    expect(everything(await digestOf(session, { budget: 1000 + 40 * shift }))).not.toMatch(/ghp_|Zq7|Vw9|Hd5/);
  }
});

test("a value stays masked when the line with its label is left out", async () => {
  const [label, rows] = ["- name: DB_PASSWORD\n  value:", "other,none\n".repeat(900)];
  const session = new Transcript()
    .prompt("Rotate them")
    .tool("Edit", edit("app.yaml", `${label} ""`, `${label} "marzipan"`))
    .tool("Bash", { command: "./list" }, { result: `user,password\n${rows}demo,hunter2`, failed: true });
  const digest = await digestOf(session);
  for (const line of ['+ value: "[masked]"', "demo,[masked]"]) expect(digest.text).toContain(line);
  expect(everything(digest)).not.toMatch(/marzipan|hunter2/);
});

test("a password on a command's continued line is masked, as is one in its description", async () => {
  const command = `mysql -u root \\\n  -phunter shop ${"--verbose ".repeat(30)}`;
  const session = new Transcript().prompt("Look").tool("Bash", { command, description: "Use password Otter-2027" });
  const digest = await digestOf(session);
  expect(digest.record).toContain("mysql -u root -p[masked] shop");
  expect(everything(digest)).not.toMatch(/hunter|Otter/);
});

test("a secret is also masked where it stands bare, earlier or later", async () => {
  const session = new Transcript()
    .prompt("Log in with tr0ubAdor, then with innocentLooking9, in us-east-1")
    .tool(
      "Read",
      { file_path: "/home/dev/shop/.env.local" },
      { result: "1\tACME=innocentLooking9\n2\tREGION=us-east-1" },
    )
    .tool("Bash", { command: "env" }, { result: "SMTP_PASS=tr0ubAdor" })
    .prompt("Go on");
  const digest = await digestOf(session);
  expect(digest.text).toContain("> Log in with [masked], then with [masked], in us-east-1");
  expect(everything(digest)).not.toMatch(/tr0ub|innocent/);
});

test("a paste too long to be held whole is masked, also with what is learnt after it", async () => {
  const paste = `password=Otter-2027x\n${"a line of some log\n".repeat(20_000)}Try Heron-1984y there.`;
  const { text } = await digestOf(new Transcript().prompt(paste).prompt("The password is Heron-1984y"));
  expect(text).toMatch(/password=\[masked\][^]*Try \[masked\] there/);
  expect(text).not.toMatch(/Otter|Heron/);
});

test("a password in a file that was read is masked where Claude repeats it", async () => {
  const session = new Transcript()
    .prompt("Look")
    .tool("Read", { file_path: "db.ts" }, { result: '1\tconnect({ password: "myDogsName7", retryLimit: 3 })' })
    .reply("It connects with myDogsName7.");
  expect((await digestOf(session)).handoff).toContain(": It connects with [masked].");
});

test("the purpose, git's status, commits and a caller's own text are masked too", async () => {
  const masker = new Masker();
  const session = new Transcript()
    .prompt("The password is tr0ubAdor")
    .tool("Bash", { command: 'git commit -m "Use tr0ubAdor"' }, { result: "[main 1a2b3c4] Use tr0ubAdor" });
  const digest = await digestOf(session, { masker, purpose: `Rotate ${GITHUB}`, gitStatus: "?? tr0ubAdor.txt" });
  expect(everything(digest)).not.toMatch(/Zq7X|tr0ub/);
  expect(masker.mask("Log in with tr0ubAdor")).toBe("Log in with [masked]");
});

test.each([`shp${"at"}_`, `da${"pi"}`])("a %s token is masked", (prefix) => {
  const token = prefix + "0123456789abcdef".repeat(2);
  expect(new Masker().mask(`see ${token} there`)).not.toContain("0123456789");
});

test("a private key is masked whole before its text can be cut between lines", () => {
  const masked = new Masker().maskBlocks(`before\n${KEY}\nafter`);
  expect(masked).toMatch(/^before\n.*after$/s);
  expect(masked).not.toMatch(/MIIE|shortTail/);
});

test("a secret that a cut would halve is still masked", () => {
  const token = `shp${"at"}_${"0123456789abcdef".repeat(2)}`;
  expect(new Masker().maskStart(`see ${token} there`, 24)).not.toContain("0123");
});
