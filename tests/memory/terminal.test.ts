import { beforeEach, expect, test, vi } from 'vitest';
import { clusterOf } from '../../src/cli/cluster.ts';
import { install } from '../../src/cli/commands/install.ts';
import { agrees } from '../../src/cli/dialogue.ts';
import { printDocument, report } from '../../src/cli/terminal.ts';
import { Csvs } from '../../src/olm/kinds.ts';
import { MINUTE } from './cluster/clock.ts';
import { onStage } from './support/onStage.ts';
import { Tab } from './support/tab.ts';

vi.mock('../../src/cli/cluster.ts');
vi.mock('../../src/cli/commands/installExtension.ts');
vi.mock('../../src/cli/terminal.ts', () => ({
  report: vi.fn(),
  printDocument: vi.fn(),
  untilInterrupted: () => new AbortController().signal,
}));
vi.mock('../../src/cli/dialogue.ts', async (original) => ({ ...(await original()), agrees: vi.fn() }));
beforeEach(() => void vi.resetAllMocks());

const operators = [
  { name: 'alder', requires: 'birch' },
  { name: 'birch', channels: { stable: ['1.0.0', '2.0.0'] } },
];
const reported = () => report.mock.calls.join('\n');

async function command(stage, name, options) {
  const { cluster } = new Tab(stage);
  clusterOf.mockResolvedValue(cluster);
  try {
    await install({ namespace: 'alder', timeout: 5 * MINUTE, ...options }, name);
  } finally {
    cluster.store.close();
  }
}

test.each([
  ['alder', {}, [true, false], 0],
  ['alder', {}, [true, true], 2],
  ['alder', { yes: true }, [], 2],
  ['birch', {}, [true], 1],
])('install %s with %j, answered %j, leaves %i CSVs', (name, options, answers, csvs) =>
  onStage(
    async (stage) => {
      for (const answer of answers) agrees.mockResolvedValueOnce(answer);
      const ended = command(stage, name, options);
      await (csvs > 0 ? ended : expect(ended).rejects.toThrow('Nothing was installed'));
      expect(agrees).toHaveBeenCalledTimes(answers.length);
      expect(reported().includes('also installs birch.v2.0.0')).toBe(name === 'alder');
      expect(await stage.list(Csvs)).toHaveLength(csvs);
    },
    { operators },
  ),
);

test.each([
  ['1.0.0', true],
  ['2.0.0', false],
])('an export of %s calls its modes unverified: %s', (version, warns) =>
  onStage(
    async (stage) => {
      await command(stage, 'birch', { version, export: true });
      expect(printDocument).toHaveBeenCalledWith(expect.stringContaining('kind: Subscription'));
      expect(reported().includes('unverified')).toBe(warns);
    },
    { operators },
  ),
);
