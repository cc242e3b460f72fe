import { expect } from '@playwright/test';
import { runHub } from '../../tests/support/hub.ts';
import { hub } from './test.ts';

export const argsOf = (line) => [...line.split(' '), '--kubeconfig', hub().kubeconfig];
export const cli = (line) => runHub(argsOf(line));

export async function succeeds(line) {
  const { code, stdout, stderr } = await cli(`${line} --yes`);
  expect(code, stderr).toBe(0);
  return stdout + stderr;
}

export async function fails(line, words) {
  const { code, stderr } = await cli(`${line} --yes`);
  expect(stderr).toContain(words);
  expect(code).toBe(1);
}
