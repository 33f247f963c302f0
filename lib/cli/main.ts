#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { run } from './program';

// A large fleet keeps much in memory, and by default V8 lets the heap grow to four times what is in use.
setFlagsFromString('--heap-growing-percent=100');

run(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
