export const EXIT = { ok: 0, failed: 1, usage: 2, interrupted: 130 } as const;

/** Something that the user can put right. The message says what went wrong and what to do. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number = EXIT.failed) {
    super(message);
    this.exitCode = exitCode;
  }
}
