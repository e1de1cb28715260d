// SLOT
process.exitCode = 0;
