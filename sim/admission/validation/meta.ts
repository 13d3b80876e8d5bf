import type { LabelSelector, Labels, Requirement } from '../../model/meta.ts';
import { isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from '../../model/names.ts';
import type { Checks } from '../checks.ts';

const ENDS = 'and must start and end with an alphanumeric character';

export function checkSubdomain(checks: Checks, path: string, name: string): void {
  if (name.length > 253) checks.invalid(path, name, 'must be no more than 253 characters');
  else if (!isDnsSubdomain(name))
    checks.invalid(
      path,
      name,
      `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ENDS}`,
    );
}

export function checkDnsLabel(checks: Checks, path: string, name: string): void {
  if (name.length > 63) checks.invalid(path, name, 'must be no more than 63 characters');
  else if (!isDnsLabel(name))
    checks.invalid(
      path,
      name,
      `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', ${ENDS}`,
    );
}

export function checkKey(checks: Checks, path: string, key: string): void {
  if (!isQualifiedName(key))
    checks.invalid(path, key, `name part must consist of at most 63 alphanumeric characters, '-', '_' or '.', ${ENDS}`);
}

export function checkValue(checks: Checks, path: string, value: string): void {
  if (value.length > 63) checks.invalid(path, value, 'must be no more than 63 characters');
  else if (!isLabelValue(value))
    checks.invalid(
      path,
      value,
      `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`,
    );
}

export function checkLabels(checks: Checks, path: string, labels: Labels | undefined): void {
  for (const [key, value] of Object.entries(labels ?? {})) {
    checkKey(checks, path, key);
    checkValue(checks, path, value);
  }
}

export function checkRequirement(checks: Checks, path: string, { key, operator, values = [] }: Requirement): void {
  const at = `${path}.values`;
  if ((operator === 'In' || operator === 'NotIn') && values.length === 0)
    checks.required(at, "must be specified when `operator` is 'In' or 'NotIn'");
  if ((operator === 'Exists' || operator === 'DoesNotExist') && values.length > 0)
    checks.forbidden(at, "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  if ((operator === 'Gt' || operator === 'Lt') && values.length !== 1)
    checks.required(at, "must be specified single value when `operator` is 'Lt' or 'Gt'");
  checkKey(checks, `${path}.key`, key);
}

export function checkSelector(checks: Checks, path: string, selector: LabelSelector | undefined): void {
  checkLabels(checks, `${path}.matchLabels`, selector?.matchLabels);
  selector?.matchExpressions?.forEach((requirement, index) => {
    const at = `${path}.matchExpressions[${index}]`;
    const { operator, values = [] } = requirement;
    if (operator === 'Gt' || operator === 'Lt')
      checks.invalid(`${at}.operator`, operator, 'not a valid selector operator');
    else checkRequirement(checks, at, requirement);
    for (const value of values) checkValue(checks, `${at}.values`, value);
  });
}
