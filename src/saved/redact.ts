import { BUNDLE_TOO_BIG } from '../doctor/causes/plans/unpackJobs.ts';
import {
  FOLLOWS_FROM_EARLIER,
  IS_AN_ERROR,
  STOPS_A_CONTROLLER,
} from '../doctor/causes/running/containerLog.ts';
import { denialsIn, missingKindIn } from '../doctor/denials.ts';
import type { Answer } from '../doctor/examination.ts';
import { Events, Pods } from '../kube/kinds.ts';
import { keyOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import { kindKey } from '../kube/snapshot.ts';
import { brief } from '../olm/brief.ts';
import { Csvs, InstallPlans, OperatorGroups } from '../olm/kinds.ts';
import { lastWords, logLines } from '../olm/status/log.ts';
import { fieldOf, listAt, textAt } from '../text/json.ts';
import { sentences } from '../text/translate.ts';
import type { Treatment } from './fieldRules.ts';
import { METADATA_ONLY, SAFE_FIELDS } from './safeFields.ts';
import { REDACTED, scrub } from './scrub.ts';

export const INCLUSIONS = ['env', 'instances', 'logs'] as const;

export type Inclusion = (typeof INCLUSIONS)[number];

/** Keeps only what the API server said: its refusals and unknown kinds, which name no value. */
function redactLog(log: string): string {
  const lines = logLines(log);
  const words = lastWords(lines);
  const kept = lines.flatMap((line) => {
    const said = [...denialsIn(line.text).map(({ text }) => text), missingKindIn(line.text)?.text ?? '']
      .join(' ')
      .trim();
    const context = [IS_AN_ERROR, STOPS_A_CONTROLLER, FOLLOWS_FROM_EARLIER, BUNDLE_TOO_BIG].map(
      (pattern) => pattern.exec(line.text)?.[0],
    );
    if (!said && line !== words) return [];
    return [sentences(line.time, ...context, said || REDACTED)];
  });
  return kept.join('\n');
}

const redactValues = (text: string): string =>
  text.replace(
    /((?:Invalid|Unsupported|Duplicate) value: )(?:\\?"[^]*?\\?"(?=:|,|$)|\{.*\}(?=:))/g,
    `$1${REDACTED}`,
  );

const stringsIn = (value: unknown): string[] =>
  typeof value === 'object' && value
    ? Object.values(value).flatMap(stringsIn)
    : typeof value === 'string'
      ? [value]
      : [];

/** The values in `spec.config` that a message might repeat, longest first. A plain word or a name is no secret. */
function configuredValues(objects: KubeObject[]): string[] {
  const values = objects.flatMap((object) => {
    const config = fieldOf(object, 'spec', 'config');
    const variables = listAt(config, 'env').map((variable) => fieldOf(variable, 'value'));
    return stringsIn([variables, fieldOf(config, 'annotations'), fieldOf(config, 'inline')]);
  });
  const names = objects.map(keyOf).join();
  return [...new Set(values)]
    .filter((value) => value.length >= 8 && /[^a-z]/i.test(value) && !names.includes(value))
    .sort((a, b) => b.length - a.length);
}

/** Takes out of one snapshot all that could be secret, save for what the user asked to include. */
export class Redactor {
  private readonly treatment: Treatment;
  private readonly places: Set<string>;
  private readonly operatorNamespaces: Set<string>;

  /** `objects` are all that the doctor read. */
  constructor(objects: KubeObject[], include: Inclusion[]) {
    const withEnv = include.includes('env');
    const configured = withEnv ? [] : configuredValues(objects);
    const aliases = new Map<string, string>();
    function message(text: string) {
      const rest = configured.reduce((left, value) => left.replaceAll(value, REDACTED), text);
      return scrub(include.includes('instances') ? rest : redactValues(rest));
    }
    this.treatment = {
      withEnv,
      message,
      output: (text) => (include.includes('logs') ? text : message(redactLog(text))),
      alias(value) {
        const alias = aliases.get(value) ?? `redacted-${aliases.size + 1}`;
        aliases.set(value, alias);
        return alias;
      },
    };
    this.places = new Set(objects.map((object) => `${object.kind} ${keyOf(object)}`));
    this.operatorNamespaces = new Set(
      objects.filter(({ kind }) => kind === Pods.kind || kind === OperatorGroups.kind).map(namespaceOf),
    );
  }

  /** Events and bindings are listed whole, to find the few that concern an operator. */
  readonly isRelevant = (object: KubeObject): boolean => {
    if (kindKey(object) === kindKey(Events)) {
      const about = (field: string) => textAt(object, 'involvedObject', field) ?? '';
      return [about('namespace'), namespaceOf(object)].some((namespace) =>
        this.places.has(`${about('kind')} ${namespace}/${about('name')}`),
      );
    }
    return (
      !object.kind.endsWith('RoleBinding') ||
      listAt(object, 'subjects').some((subject) =>
        this.operatorNamespaces.has(textAt(subject, 'namespace') ?? ''),
      )
    );
  };

  object(object: KubeObject): KubeObject {
    const rule = SAFE_FIELDS.get(kindKey(object));
    // The brief form of these draws images and properties out of fields that are left out.
    const needsBrief = rule && 'spec' in object && [Csvs.kind, InstallPlans.kind].includes(object.kind);
    const source = needsBrief ? { ...brief(object), metadata: object.metadata } : object;
    return (rule ?? METADATA_ONLY)(source, this.treatment) as KubeObject;
  }

  /** All of an answer but its objects. */
  answer({ log, concerns, unread }: Answer): Omit<Answer, 'objects'> {
    const { message, output } = this.treatment;
    return {
      log: log && output(log),
      concerns: concerns?.map(({ code, level, message: text }) => ({ code, level, message: message(text) })),
      unread: unread && message(unread),
    };
  }
}
