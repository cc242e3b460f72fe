import { createInterface } from 'node:readline';
import type { Proposal } from '../engine/proposal.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Concern } from '../review/concern.ts';
import { placeOf } from '../review/evidence.ts';
import type { PermissionLine } from '../review/permissions.ts';
import type { Review } from '../review/review.ts';
import { report } from './terminal.ts';

let lines: AsyncIterator<string> | undefined;

/** The next line of standard input, or undefined at its end or on Ctrl-C. */
export async function ask(question: string, signal: AbortSignal): Promise<string | undefined> {
  report(question);
  lines ??= createInterface({ input: process.stdin, terminal: false, signal })[Symbol.asyncIterator]();
  const line = await lines.next();
  return line.done ? undefined : line.value.trim();
}

export const agrees = async (question: string, signal: AbortSignal): Promise<boolean> =>
  /^y(es)?$/i.test((await ask(`${question} [y/N]`, signal)) ?? '');

const PREFIXES = { refusal: 'Refused', stop: 'Stop', note: 'Note' };

export function reportConcerns(concerns: Concern[]): void {
  for (const { level, code, message, forGit = '' } of concerns) {
    report(`${PREFIXES[level]} [${code}]: ${message}`);
    for (const line of forGit.split('\n').filter(Boolean)) report(`    ${line}`);
  }
}

const REASONS = { asked: 'asked for', dependency: 'a dependency', neighbour: "a neighbour's change" };

export const rightInWords = ({ text, escalation }: PermissionLine): string =>
  `may ${text}${escalation ? ` (!) ${escalation}` : ''}`;

export function reportReview({ plan, operators, concerns }: Review): void {
  report(`InstallPlan ${plan.metadata.name}:`);
  for (const { csvName, replaces, reason, verdict, permissions, crds, images } of operators) {
    report(`  ${csvName} (${REASONS[reason]}${replaces ? `, replaces ${replaces}` : ''})`);
    if (verdict) report(`    ${verdict.summary}`);
    for (const right of permissions.added) report(`    + ${rightInWords(right)}`);
    for (const { text } of permissions.removed) report(`    - may ${text}`);
    for (const { name, state, added, removed, tightened, versionsAdded, versionsRemoved } of crds.filter(
      (crd) => crd.state !== 'same',
    )) {
      const marked = (mark: string, items: string[]) => items.slice(0, 20).map((item) => mark + item);
      const changes = [
        ...marked('+', [...versionsAdded, ...added]),
        ...marked('-', [...versionsRemoved, ...removed]),
        ...marked('~', tightened),
      ];
      report(`    ${state === 'new' ? '+' : '~'} CRD ${name} ${changes.join(' ')}`);
    }
    for (const image of images.added) report(`    + image ${image}`);
    for (const image of images.removed) report(`    - image ${image}`);
  }
  reportConcerns(concerns);
}

export const described = (objects: KubeObject[]): string[] =>
  objects.map((object) => `${object.kind} ${placeOf(object)}`);

export function reportList(title: string, lines: string[]): void {
  report(title);
  for (const line of lines) report(`  ${line}`);
}

export function reportGoing({ goes }: Proposal): void {
  if (goes.length > 0) reportList('Goes:', described(goes.map(({ object }) => object)));
}
