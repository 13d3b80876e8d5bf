// The build runs a command through this, so that the functions which it called are compiled too.
import { writeFileSync } from 'node:fs';
import v8 from 'node:v8';
import { CODE_CACHE, launch } from './launch.ts';

// V8 would refuse code that was saved under other flags than it starts with.
v8.setFlagsFromString = () => {};
const script = launch();
process.on('exit', () => writeFileSync(CODE_CACHE, script.createCachedData()));
