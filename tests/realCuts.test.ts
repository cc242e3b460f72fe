import { afterAll, beforeAll, test } from 'vitest';
import { connect } from '../src/kubeconfig/connect.ts';
import { expectApiServerRules } from './memory/cluster/apiServerRules.ts';
import { startHub } from './support/hub.ts';

let sandbox, client;

beforeAll(async () => {
  sandbox = await startHub(['sandbox']);
  ({ client } = await connect(sandbox));
});
afterAll(() => sandbox.stop());

test('a real API server keeps the rules of the cluster in memory', () => expectApiServerRules(client));
