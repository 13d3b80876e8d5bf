import { existsSync, readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';

const PROGRAM = createRequire(import.meta.url).resolve('#program');
/** V8 checks only its own version and flags, and may crash on code from another build of Node. */
export const CODE_CACHE = `${PROGRAM}.${process.version}-${process.platform}-${process.arch}.cache`;

/** Starts the bundle of program.ts from compiled code if there is any, as compiling is a third of a small run. */
export function launch(): Script {
  const cachedData = existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined;
  const script = new Script(Module.wrap(readFileSync(PROGRAM, 'utf8')), { filename: PROGRAM, cachedData });
  const require = createRequire(PROGRAM);
  // The chunks that it loads later require it in turn.
  const module = Object.assign(new Module(PROGRAM), { loaded: true });
  require.cache[PROGRAM] = module;
  script.runInThisContext()(module.exports, require, module, PROGRAM, path.dirname(PROGRAM));
  return script;
}
