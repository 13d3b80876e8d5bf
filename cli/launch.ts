import { existsSync, readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';

const PROGRAM = createRequire(import.meta.url).resolve('#program');
export const CODE_CACHE = `${PROGRAM}.cache`;

/** Starts the bundle of program.ts from V8's compiled code, which is a third of a small run. V8 ignores another version's. */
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
