import { Alert, AlertActionLink, Button, Form, ToggleGroup, ToggleGroupItem } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { lazy, Suspense, useMemo, useState } from 'react';
import { rootFieldsOf, type InstanceApi } from '../../instances/describeApi.ts';
import { masked, unmasked, withoutPasswords, type Masked } from '../../instances/passwords.ts';
import {
  Conflict,
  editablePart,
  Refused,
  saveInstance,
  Unconfirmed,
  type FieldError,
} from '../../instances/save.ts';
import type { Manifest } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { fromYaml, toYaml } from '../../kube/yaml.ts';
import { t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { Loading } from '../components/PageStates.tsx';
import { useHost } from '../host.ts';
import { ConflictAlert } from './ConflictAlert.tsx';
import { InstanceForm } from './form/InstanceForm.tsx';

const YamlEditor = lazy(() => import('./YamlEditor.tsx'));

const NO_ERRORS: FieldError[] = [];

interface Props {
  api: InstanceApi;
  initial: Manifest;
  /** The live object that the edit begins from, unless it is new. */
  live?: Manifest;
  onSaved: (object: Manifest) => void;
}

/** The YAML while that is being edited, with the passwords that it leaves out. */
interface Typed extends Masked {
  text: string;
  /** Changes when the editor has to start anew. */
  revision: number;
}

/** One object, as a form or as YAML. */
export function InstanceEditor({ api, initial, live, onSaved }: Props) {
  const { client } = useHost();
  const roots = useMemo(() => rootFieldsOf(api), [api]);
  const [base, setBase] = useState(live);
  const [draft, setDraft] = useState(initial);
  const [typed, setTyped] = useState<Typed>();
  const [syntaxError, setSyntaxError] = useState<string>();
  const [mayBeSaved, setMayBeSaved] = useState(false);
  const { kind } = api;

  const save = useMutation({
    async mutationFn({
      object,
      checkOnly,
      dropUnknown,
    }: {
      object: Manifest;
      checkOnly?: boolean;
      dropUnknown?: boolean;
    }) {
      const fieldValidation = dropUnknown ? 'Ignore' : 'Strict';
      const edited = { kind, draft: object, base, mayBeSaved };
      try {
        const saved = await saveInstance(client, edited, {
          fieldValidation,
          ...(checkOnly && { dryRun: 'All' }),
        });
        if (!checkOnly) onSaved(saved);
      } catch (error) {
        if (error instanceof Unconfirmed) setMayBeSaved(true);
        const secrets = masked(object, roots);
        throw error instanceof Refused
          ? new Refused(
              error.errors.map((found) => ({ ...found, message: withoutPasswords(found.message, secrets) })),
            )
          : error;
      }
    },
  });
  const errors = save.error instanceof Refused ? save.error.errors : NO_ERRORS;

  function show(object: Manifest, asYaml: boolean) {
    const secrets = masked(object, roots);
    setDraft(object);
    setTyped(
      asYaml ? { ...secrets, text: toYaml(secrets.object), revision: (typed?.revision ?? 0) + 1 } : undefined,
    );
  }

  function current(): Manifest | Error {
    try {
      return typed ? unmasked(fromYaml(typed.text), typed) : draft;
    } catch (error) {
      return new Error(messageOf(error));
    }
  }

  /** YAML that does not parse stays in the editor. */
  function withCurrent(goOn: (object: Manifest) => void) {
    const object = current();
    setSyntaxError(object instanceof Error ? object.message : undefined);
    if (!(object instanceof Error)) goOn(object);
  }

  function continueFrom(theirs: Manifest, object: Manifest) {
    show(object, typed !== undefined);
    setBase(theirs);
    setSyntaxError(undefined);
    save.reset();
  }

  const conflict = save.error instanceof Conflict ? save.error : undefined;
  const mine = conflict && current();
  return (
    <Form className="oh-narrow" onSubmit={(event) => event.preventDefault()}>
      <ToggleGroup aria-label={t('Edit as')}>
        <ToggleGroupItem
          text={t('Form')}
          isSelected={!typed}
          onChange={() => withCurrent((object) => show(object, false))}
        />
        <ToggleGroupItem
          text={t('YAML')}
          isSelected={typed !== undefined}
          onChange={() => typed ?? show(draft, true)}
        />
      </ToggleGroup>
      {typed ? (
        <Suspense fallback={<Loading />}>
          <YamlEditor
            key={typed.revision}
            initial={typed.text}
            onChange={(text) => setTyped((old) => old && { ...old, text })}
          />
          {typed.hidden.size > 0 && (
            <Hint>{t('A password that still reads "(hidden …)" keeps its value.')}</Hint>
          )}
        </Suspense>
      ) : (
        <InstanceForm
          spec={roots[0]}
          kind={kind}
          object={draft}
          isNew={!base}
          errors={errors}
          onChange={setDraft}
        />
      )}
      <div className="oh-stack oh-sticky">
        {syntaxError && <Alert variant="danger" role="alert" isInline component="h2" title={syntaxError} />}
        {conflict && base && mine && save.variables ? (
          <ConflictAlert
            base={base}
            theirs={conflict.theirs}
            mine={mine instanceof Error ? save.variables.object : mine}
            roots={roots}
            onMerge={(merged) => withCurrent(() => continueFrom(conflict.theirs, merged))}
            onDiscard={() => continueFrom(conflict.theirs, editablePart(conflict.theirs))}
          />
        ) : (
          save.error && (
            <Refusal
              error={save.error}
              onDropUnknown={() => withCurrent((object) => save.mutate({ object, dropUnknown: true }))}
            />
          )
        )}
        {save.isSuccess && save.variables.checkOnly && (
          <Alert
            variant="success"
            role="alert"
            isInline
            component="h2"
            title={t('The cluster accepted this in a dry run')}
          />
        )}
        <div className="oh-buttons">
          <Button
            isDisabled={save.isPending}
            onClick={() => withCurrent((object) => save.mutate({ object }))}
          >
            {base ? t('Save') : t('Create')}
          </Button>
          <Button
            variant="secondary"
            isDisabled={save.isPending}
            onClick={() => withCurrent((object) => save.mutate({ object, checkOnly: true }))}
          >
            {t('Check')}
          </Button>
        </div>
      </div>
    </Form>
  );
}

function Refusal({ error, onDropUnknown }: { error: Error; onDropUnknown: () => void }) {
  const errors = error instanceof Refused ? error.errors : [{ field: '', message: error.message }];
  const links = errors.every(({ unknown }) => unknown) && (
    <AlertActionLink onClick={onDropUnknown}>{t('Save without those fields')}</AlertActionLink>
  );
  return (
    <Alert
      variant={error instanceof Unconfirmed ? 'warning' : 'danger'}
      role="alert"
      isInline
      component="h2"
      title={
        error instanceof Unconfirmed ? t('It is unknown whether this was saved') : t('Nothing was saved')
      }
      actionLinks={links}
    >
      {errors.map(({ field, message }, index) => (
        <p key={index} className="oh-wrap">
          <strong>{field}</strong> {message}
        </p>
      ))}
    </Alert>
  );
}
