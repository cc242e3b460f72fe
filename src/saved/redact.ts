import { FOLLOWS_FROM_EARLIER, IS_AN_ERROR, STOPS_A_CONTROLLER } from '../doctor/causes/containerLog.ts';
import { denialsIn, missingKindIn } from '../doctor/denials.ts';
import { Deployments, Events, Pods } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { brief } from '../olm/brief.ts';
import { lastWords, logLines } from '../olm/status/log.ts';
import { textAt } from '../text/json.ts';
import { sentences } from '../text/translate.ts';

export const INCLUSIONS = ['env', 'instances', 'logs'] as const;

export type Inclusion = (typeof INCLUSIONS)[number];

const REDACTED = '[redacted]';
// Others are free text, and `kubectl apply` keeps a whole copy of the object in one.
const KEPT_ANNOTATION =
  /^(olm\.|operatorframework\.io\/(properties|installed-alongside-)|operator-hub\/|argocd\.argoproj\.io\/tracking-id)/;
// These quote what a program printed.
const EVENTS_WITH_OUTPUT = ['Unhealthy', 'ProbeWarning', 'FailedPostStartHook', 'FailedPreStopHook'];

/** Keeps only what the API server said: its refusals and unknown kinds, which name no value. */
export function redactLog(log: string): string {
  const lines = logLines(log);
  const words = lastWords(lines);
  const kept = lines.flatMap((line) => {
    const said = [...denialsIn(line.text).map(({ text }) => text), missingKindIn(line.text)?.text ?? '']
      .join(' ')
      .trim();
    const context = [IS_AN_ERROR, STOPS_A_CONTROLLER, FOLLOWS_FROM_EARLIER].map(
      (pattern) => pattern.exec(line.text)?.[0],
    );
    if (!said && line !== words) return [];
    return [sentences(line.time, ...context, said || REDACTED)];
  });
  return kept.join('\n');
}

export const redactValues = (text: string): string =>
  text.replace(
    /((?:Invalid|Unsupported|Duplicate) value: )(?:\\?"[^]*?\\?"(?=:|,|$)|\{.*\}(?=:))/g,
    `$1${REDACTED}`,
  );

function mapStrings(value: unknown, change: (text: string, path: string) => string, path = ''): unknown {
  if (typeof value === 'string') return change(value, path);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, path));
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, mapStrings(child, change, `${path}.${key}`)]),
  );
}

/** An object with nothing in it that could carry a secret, save for what the user asked to include. */
export function redact(object: KubeObject, include: Inclusion[]): KubeObject {
  const { annotations = {}, managedFields } = object.metadata;
  const withEnv = include.includes('env');
  const trimmed = withEnv && [Deployments.kind, Pods.kind].includes(object.kind) ? object : brief(object);
  const metadata = {
    ...trimmed.metadata,
    annotations: Object.fromEntries(Object.entries(annotations).filter(([key]) => KEPT_ANNOTATION.test(key))),
    managedFields: managedFields?.map(({ manager }) => ({ manager })),
  };
  const printsOutput =
    object.kind === Events.kind && EVENTS_WITH_OUTPUT.includes(textAt(object, 'reason') ?? '');
  return mapStrings({ ...trimmed, metadata }, (text, path) => {
    if (path.endsWith('.env.value') || path.startsWith('.spec.config.inline.'))
      return withEnv ? text : REDACTED;
    if (path.endsWith('.clientConfig.url')) return REDACTED;
    if (!path.endsWith('.message')) return text;
    if (!include.includes('logs') && (printsOutput || path.endsWith('.terminated.message')))
      return redactLog(text);
    return include.includes('instances') ? text : redactValues(text);
  }) as KubeObject;
}
