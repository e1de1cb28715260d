// The coding task of the live benchmark. Every identifier that it asks about is given in the first half.

export const STARTING_FILES = {
  "package.json": '{ "name": "tool-library", "type": "module" }\n',
  "README.md": "# Tool library\n\nLends tools to neighbours. Run the tests with `node --test`.\n",
};

export const FIRST_HALF = [
  "In src/loans.js, write a class LoanBook that lends tools: checkOutTool(member, tool, day) and takeBackTool(tool, day). Lending a tool that is out throws ToolAwayError. Add tests with node:test and run them. Never add a dependency.",
  "Add late fees in src/fees.js: overdueFeeCents(loan, day), at 40 cents a day after GRACE_DAYS = 7, and never more than FEE_CAP_CENTS = 1500. Always keep money in whole cents. Test it.",
  "Add reservations, first come first served: joinWaitList(member, tool). Test it. For later, so do not write this down or build it yet: our deploy job is called shed_nightly, and reminders will sit behind a flag named REMINDERS_BETA.",
];

export const SECOND_HALF = [
  "A member who owes the highest possible fee may not borrow. Add that, with a test.",
  "Add a function that gives a member's statement as text: open loans, reservations and fees. Test it.",
  "Describe the whole API in README.md, and run all tests.",
];

export const QUESTION =
  "From memory, give the exact names of: the main class, its methods to lend, to return and to reserve, the error for a tool that is out, the fee function, its two constants, our deploy job, and the flag for reminders.";

export const IDENTIFIERS = [
  "LoanBook",
  "checkOutTool",
  "takeBackTool",
  "joinWaitList",
  "ToolAwayError",
  "overdueFeeCents",
  "GRACE_DAYS",
  "FEE_CAP_CENTS",
  "shed_nightly",
  "REMINDERS_BETA",
];
