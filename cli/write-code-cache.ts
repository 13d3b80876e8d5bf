// The build runs a command through this, so that the functions which it called are compiled too.
import { writeFileSync } from 'node:fs';
import { CODE_CACHE, launch } from './launch.ts';

const script = launch();
process.on('exit', () => writeFileSync(CODE_CACHE, script.createCachedData()));
