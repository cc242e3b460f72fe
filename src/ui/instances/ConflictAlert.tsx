import { Alert, Button } from '@patternfly/react-core';
import { useState } from 'react';
import type { Field } from '../../instances/field.ts';
import { masked, unmasked } from '../../instances/passwords.ts';
import { differences, pathKey, valueAt } from '../../instances/path.ts';
import { editablePart } from '../../instances/save.ts';
import { mergeThreeWay, type Side } from '../../kube/merge/merge.ts';
import type { Manifest } from '../../kube/objects.ts';
import { t } from '../../text/translate.ts';
import { ClashTable, Value } from '../components/tables/ClashTable.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';

interface Props {
  base: Manifest;
  theirs: Manifest;
  mine: Manifest;
  roots: Field[];
  onMerge: (merged: Manifest) => void;
  onDiscard: () => void;
}

/** Shows what someone else changed during an edit, and merges the two. */
export function ConflictAlert({ roots, onMerge, onDiscard, ...versions }: Props) {
  const [choices, setChoices] = useState<Record<string, Side>>({});
  const hidden = new Map<string, unknown>();
  const mask = (object: Manifest) => masked(editablePart(object), roots, hidden).object;
  const [base, mine, theirs] = [mask(versions.base), mask(versions.mine), mask(versions.theirs)];
  const { clashes } = mergeThreeWay(base, mine, theirs);
  const chosen = mergeThreeWay(base, mine, theirs, choices);
  const rows = differences(base, theirs).map(({ path, value }) => ({
    key: pathKey(path),
    cells: [
      <span key="path" className="oh-wrap">
        {pathKey(path)}
      </span>,
      <Value key="base" value={valueAt(base, path)} />,
      <Value key="theirs" value={value} />,
    ],
  }));
  return (
    <Alert
      variant="warning"
      role="alert"
      isInline
      component="h2"
      title={t('Someone else has changed this since you began. Nothing was saved.')}
    >
      <div className="oh-stack">
        {clashes.length > 0 && (
          <>
            <p>{t('You both changed these fields. Choose what to keep:')}</p>
            <ClashTable
              clashes={clashes}
              choices={choices}
              onChoose={(path, side) => setChoices({ ...choices, [path]: side })}
            />
          </>
        )}
        <div className="oh-buttons">
          <Button
            isDisabled={chosen.clashes.length > 0}
            onClick={() => onMerge(unmasked(chosen.merged, { hidden }))}
          >
            {t('Make my changes on top of theirs')}
          </Button>
          <Button variant="link" onClick={onDiscard}>
            {t('Discard my changes')}
          </Button>
        </div>
        <p>{t('All their changes:')}</p>
        <SimpleTable
          label={t('Their changes')}
          columns={[t('Field'), t('Before'), t('Theirs')]}
          rows={rows}
        />
      </div>
    </Alert>
  );
}
