import {
  Button,
  Form,
  FormGroup,
  Modal,
  ModalBody,
  ModalFooter,
  ModalHeader,
  Radio,
  TextInput,
} from '@patternfly/react-core';
import { useQueryClient } from '@tanstack/react-query';
import { useId, useState, type FormEvent } from 'react';
import { formOfSource, problemsIn } from '../../actions/sources/form.ts';
import { findSource } from '../../catalog/findSource.ts';
import { mergeKeepingMine } from '../../kube/merge/merge.ts';
import { sourceNamed, spellNamespace, type Source, type SourceForm } from '../../model/source.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { Hint } from '../components/Hint.tsx';
import { NamespaceInput } from '../components/inputs/NamespaceInput.tsx';
import { useHost } from '../host.ts';

/** Where this cluster can have catalogs. */
export interface Homes {
  /** Absent without classic OLM. */
  global?: string;
  hasV1: boolean;
}

interface Props {
  /** The one to edit. */
  source?: Source;
  homes: Homes;
  onClose: () => void;
}

type Scope = 'global' | 'namespace' | 'v1';

export function SourceDialog({ source, homes, onClose }: Props) {
  const titleId = useId();
  const queries = useQueryClient();
  const { client, activeNamespace = '' } = useHost();
  const [scope, setScope] = useState<Scope>(homes.global ? 'global' : 'v1');
  const [form, setForm] = useState<SourceForm>(
    source
      ? formOfSource(source)
      : {
          namespace: spellNamespace(homes.global),
          name: '',
          title: '',
          from: 'image',
          location: '',
          secrets: '',
          pollMinutes: '',
          priority: '0',
        },
  );
  const [base, setBase] = useState(source && form);
  const [stage, setStage] = useState<'editing' | 'refused' | 'review'>('editing');
  const title = source ? t('Edit {{name}}', { name: source.name }) : t('Add a source');
  const problems = { ...problemsIn(form), ...(source && { name: false }) };
  const isClassic = sourceNamed(form).namespace !== undefined;

  /** The attempt may have changed the source, so the next edit starts from what it is now. */
  async function editAgain() {
    const found = base && (await findSource(client, base).catch(() => undefined));
    if (found) {
      const live = formOfSource(found);
      setForm(mergeKeepingMine(base, form, live));
      setBase(live);
    }
    setStage('editing');
  }

  if (stage === 'review') {
    return (
      <ActionDialog
        title={title}
        verb={base ? t('Change') : t('Add')}
        request={base ? { action: 'edit-source', base, wanted: form } : { action: 'add-source', form }}
        onClose={(done) => {
          void queries.invalidateQueries({ queryKey: ['catalog'] });
          if (done) onClose();
          else void editAgain();
        }}
      />
    );
  }

  const problem = (field: keyof SourceForm) => stage === 'refused' && problems[field];
  const text = (field: Exclude<keyof SourceForm, 'from'>, label: string, hint?: string) => (
    <FormGroup label={label} fieldId={`source-${field}`}>
      <TextInput
        id={`source-${field}`}
        value={form[field]}
        validated={problem(field) ? 'error' : 'default'}
        onChange={(_event, value) =>
          setForm({ ...form, [field]: field === 'title' || field === 'secrets' ? value : value.trim() })
        }
      />
      {(problem(field) || hint) && <Hint warning={Boolean(problem(field))}>{problem(field) || hint}</Hint>}
    </FormGroup>
  );
  const scopeChoice = (choice: Scope, label: string, namespace: string) => (
    <Radio
      id={`scope-${choice}`}
      name="scope"
      label={label}
      isChecked={scope === choice}
      onChange={() => {
        setScope(choice);
        setForm({ ...form, namespace, from: choice === 'v1' ? 'image' : form.from });
      }}
    />
  );
  const review = (event: FormEvent) => {
    event.preventDefault();
    setStage(Object.values(problems).some(Boolean) ? 'refused' : 'review');
  };
  return (
    <Modal isOpen variant="medium" aria-labelledby={titleId} onClose={onClose}>
      <ModalHeader title={title} labelId={titleId} />
      <ModalBody>
        <Form id="source" onSubmit={review}>
          {!source && text('name', t('Name'))}
          {!source && (
            <FormGroup label={t('For')} fieldId="scope" role="radiogroup" isInline>
              {homes.global && scopeChoice('global', t('All namespaces'), homes.global)}
              {homes.global && scopeChoice('namespace', t('One namespace'), activeNamespace)}
              {homes.hasV1 && scopeChoice('v1', t('OLM v1'), spellNamespace())}
            </FormGroup>
          )}
          {!source && scope === 'namespace' && (
            <FormGroup label={t('Namespace')} fieldId="source-namespace">
              <NamespaceInput
                id="source-namespace"
                label={t('Namespace')}
                value={form.namespace}
                onChange={(namespace) => setForm({ ...form, namespace })}
              />
              {problem('namespace') && <Hint warning>{problem('namespace')}</Hint>}
            </FormGroup>
          )}
          {isClassic && (
            <FormGroup label={t('Served from')} fieldId="from" role="radiogroup" isInline>
              <Radio
                id="from-image"
                name="from"
                label={t('An image')}
                isChecked={form.from === 'image'}
                onChange={() => setForm({ ...form, from: 'image' })}
              />
              <Radio
                id="from-address"
                name="from"
                label={t('A running server')}
                isChecked={form.from === 'address'}
                onChange={() => setForm({ ...form, from: 'address' })}
              />
            </FormGroup>
          )}
          {text('location', form.from === 'image' ? t('Image') : t('Address'))}
          {isClassic && text('title', t('Display name'))}
          {isClassic &&
            form.from === 'image' &&
            text(
              'secrets',
              t('Pull secrets'),
              t("Names of Secrets in the catalog's namespace, with commas between."),
            )}
          {form.from === 'image' &&
            text(
              'pollMinutes',
              t('Poll every (minutes)'),
              t('Without this, a newer image under the same tag is not noticed.'),
            )}
          {text('priority', t('Priority'), t('Where several catalogs fit, OLM takes the highest.'))}
        </Form>
      </ModalBody>
      <ModalFooter>
        <Button type="submit" form="source">
          {t('Review')}
        </Button>
        <Button variant="link" onClick={onClose}>
          {t('Cancel')}
        </Button>
      </ModalFooter>
    </Modal>
  );
}
