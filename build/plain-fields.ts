import path from 'node:path';
import type { Plugin } from 'rolldown';
import { type ESTree, Visitor } from 'rolldown/utils';

type Edit = [start: number, end: number, text: string];

/**
 * Turns the simulator's `#private` members into plain ones, and leaves fields to the constructors that assign them.
 * V8 cannot rely on the type of a field that starts as `undefined`, and checking it costs a twentieth of a run.
 */
export function plainFields(): Plugin {
  return {
    name: 'plain-fields',
    transform(code, file) {
      const name = path.relative('.', file).replaceAll(path.sep, '/');
      if (!/^(?:sim\/|reports\/metrics\/|scenarios\/arrivals)/.test(name)) return undefined;
      const stem = path.basename(name, '.ts').replaceAll('-', '_');
      const classes: number[] = [];
      const edits: Edit[] = [];
      new Visitor({
        ClassBody(body) {
          classes.push(body.start);
          for (const { start, end } of assignedFields(body)) edits.push([start, end, '']);
        },
        'ClassBody:exit': () => void classes.pop(),
        // A subclass may have a private member of the same name. No class here reaches into one that encloses it.
        PrivateIdentifier: ({ start, end, name }) => void edits.push([start, end, `${name}$${stem}${classes.at(-1)}`]),
      }).visit(this.parse(code, { lang: 'ts' }));
      return applyEdits(code, edits);
    },
  };
}

/** The declarations, with no value, of the fields that the constructor always assigns. */
function assignedFields({ body }: ESTree.ClassBody): ESTree.ClassElement[] {
  const assigned = new Set<string>();
  for (const member of body) {
    if (member.type !== 'MethodDefinition' || member.kind !== 'constructor') continue;
    for (const statement of member.value.body?.body ?? []) {
      if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') continue;
      const { left } = statement.expression;
      if (left.type === 'MemberExpression' && left.object.type === 'ThisExpression') assigned.add(keyOf(left.property));
    }
  }
  return body.filter((one) => one.type === 'PropertyDefinition' && !one.value && assigned.has(keyOf(one.key)));
}

function keyOf(key: ESTree.PropertyKey): string {
  return `${key.type} ${'name' in key ? key.name : key.start}`;
}

/** An edit inside an earlier one is dropped. */
function applyEdits(code: string, edits: readonly Edit[]): string {
  let result = '';
  let done = 0;
  for (const [start, end, text] of edits.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < done) continue;
    result += code.slice(done, start) + text;
    done = end;
  }
  return result + code.slice(done);
}
