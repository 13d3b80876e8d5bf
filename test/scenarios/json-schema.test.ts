import { expect, test } from 'vitest';
import { z } from 'zod';
import { arrivals, nodePool, scenario } from '../../scenarios/schemas/kubecast.ts';
import { trace } from '../../scenarios/traces/schema.ts';

const KINDS = { Scenario: scenario, NodePool: nodePool, Arrivals: arrivals, Trace: trace };

/** Scenario files mix kinds, so objects of other API groups pass. */
function jsonSchema() {
  const when = (field, value, rule) => ({
    if: { properties: { [field]: { const: value } }, required: [field] },
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    then: rule,
  });
  const kinds = Object.entries(KINDS).map(([kind, schema]) => {
    const { $schema, ...rule } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
    return when('kind', kind, rule);
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: "kubecast's kinds",
    ...when('apiVersion', 'kubecast/v1', {
      properties: { kind: { enum: Object.keys(KINDS) } },
      required: ['kind'],
      allOf: kinds,
    }),
  };
}

test('the shipped JSON Schema is current (to update it: npx vitest run json-schema -u)', async () => {
  await expect(`${JSON.stringify(jsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../schema/kubecast.json');
});
